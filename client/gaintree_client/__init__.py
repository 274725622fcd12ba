"""The client of Gaintree, a REST service for decision trees.

client = Client("http://127.0.0.1:8000")
tree = client.build(client.upload(frame, target="churn"))
tree.predict(new_frame)["class"]
"""

from .client import Client
from .errors import GaintreeError, GaintreeWarning
from .promotion import Promotion
from .resources.aliases import Alias
from .resources.datasets import Dataset
from .resources.jobs import Evaluation, Experiment, Run
from .resources.reports import Comparison, Drift, GainTable
from .resources.trees import Tree

__all__ = [
    "Alias",
    "Client",
    "Comparison",
    "Dataset",
    "Drift",
    "Evaluation",
    "Experiment",
    "GainTable",
    "GaintreeError",
    "GaintreeWarning",
    "Promotion",
    "Run",
    "Tree",
]
