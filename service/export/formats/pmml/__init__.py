"""PMML 4.4.

PMML has a strategy for blending the children at a missing value, but JPMML refuses it and PMML4S blends
only one level. So a TreeModel answers complete rows, and for the others a second model spells out the sum:
a derived field holds the share of the row that reaches each node, and the answer adds up the leaves.
"""

from collections.abc import Iterator

from ...traversal import Traversal
from .classification import ClassWriter
from .regression import ValueWriter


def write_pmml(traversal: Traversal) -> Iterator[str]:
    estimates = traversal.tree.estimates
    return (ValueWriter(traversal, estimates) if estimates else ClassWriter(traversal)).lines()
