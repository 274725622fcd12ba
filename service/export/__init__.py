"""A tree in other forms: to read, to look at, and to predict with elsewhere."""

from .colours import class_bar, colour
from .descriptions import describe, node_lines, quantity
from .formats import FORMATS, export
from .formats.nested import MAX_DEPTH
from .formats.svg import depth_that_fits
from .labels import amount, caption, phrase
