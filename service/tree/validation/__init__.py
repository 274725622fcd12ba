"""Reading a tree document that came from outside.

The kernels check no index, so nothing reaches them before it has passed these steps:

1. `head.py`: the names, and the conventions by which cells are read.
2. `nodes.py`: the type and length of every field of every node, and that the branches form one tree.
3. `figures.py`: the range of every figure, and that the figures agree with one another.
"""

from typing import Any

import orjson

from ...table import Limits
from ..document import read_document
from ..tree import Tree
from .figures import check_figures
from .head import check_head
from .nodes import check_nodes


def read_untrusted(document: dict[str, Any], limits: Limits) -> Tree:
    """The tree, or a Refusal that names the field at fault.

    The caller has checked that each field is of its JSON type. Only `nodes` may hold anything.
    """
    head = {name: value for name, value in document.items() if name != "nodes"}
    check_head(head, limits)
    nodes = check_nodes(document["nodes"], head)
    tree = read_document(orjson.dumps(head | {"nodes": nodes}))
    check_figures(tree, nodes, head.get("summary"))
    return tree
