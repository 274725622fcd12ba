"""The pages, over the same use cases as the API. They only read: their forms post to the API."""

from . import datasets, experiments, trees
from .site import blueprint
