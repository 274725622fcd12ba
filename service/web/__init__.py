"""The pages. They are rendered on the server, and call the same use cases as the API.

`site.py` has the blueprint, `rendering.py` the templates' vocabulary, and `forms.py` reads what a browser
sends. The views are in the subpackages, whose templates are in the folder of the same name.
"""

from . import datasets, jobs, lists, trees
from .site import blueprint
