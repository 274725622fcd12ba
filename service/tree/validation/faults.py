"""The refusal of a document."""

from ...errors import Refusal


def invalid(path: str, problem: str) -> Refusal:
    """`path` is that of the field at fault, as in `nodes[3].counts`."""
    advice = "Send the document as GET /v1/trees/{id} gave it."
    return Refusal("invalid_tree", f"In the tree document, {path} {problem}. {advice}")
