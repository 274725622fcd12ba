"""A tree in other forms: to read, to look at, and to predict with elsewhere."""

from .formats import FORMATS, export
from .nested import MAX_DEPTH
from .pictures import class_bar, colour, depth_that_fits
from .words import amount

__all__ = ["FORMATS", "MAX_DEPTH", "amount", "class_bar", "colour", "depth_that_fits", "export"]
