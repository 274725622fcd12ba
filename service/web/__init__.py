"""The pages. They only read: their forms post to the API, so each rule lives there alone."""

from . import datasets, experiments, trees
from .site import blueprint

__all__ = ["blueprint", "datasets", "experiments", "trees"]
