// The pages come whole from the server. These scripts send forms without leaving a page, and swap in fresh parts.

import "./copy.js";
import "./files.js";
import "./forms.js";
import "./live.js";
import "./panel.js";
import "./tree.js";
