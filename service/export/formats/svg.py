"""A finished picture of the tree, drawn from left to right."""

from bisect import bisect_right
from collections.abc import Iterator
from html import escape
from itertools import pairwise
from unicodedata import east_asian_width

from ...errors import Refusal
from ...tree import Tree
from ..descriptions import Description, describe
from ..labels import caption, one_line, phrase, shortened
from ..traversal import Traversal

MAX_NODES = 5000
_MARGIN = 16
_HEIGHT, _PADDING = 52, 10  # of a node's box
_ROW = 62  # from one leaf to the next
_FORK = 18  # from a box to where its branches part


def depth_that_fits(tree: Tree) -> int:
    """The depth to which a picture can show the tree."""
    return bisect_right(tree.levels, MAX_NODES) - 2


def write_svg(traversal: Traversal) -> Iterator[str]:
    tree = traversal.tree
    if len(tree) > MAX_NODES:
        raise Refusal(
            "tree_too_large",
            f"This tree has {len(tree):,} nodes, and a picture holds at most {MAX_NODES:,}. "
            f"Trim it with max_depth={depth_that_fits(tree)}.",
            option="max_depth",
        )
    description = describe(tree)
    lines = [[shortened(line) for line in description.lines(node)] for node in range(len(tree))]
    captions = ["", *(shortened(caption(condition)) for condition in traversal.conditions.values())]
    lefts, widths = _columns(tree.levels, lines, captions)
    legend = [(colour, shortened(name)) for colour, name in description.legend()]
    legend_left = lefts[-1] + widths[-1] + 2 * _MARGIN
    middles = _middles(traversal)
    width = legend_left + 20 + max(_width(name) for _, name in legend) + _MARGIN
    height = max(tree.leaves * _ROW, len(legend) * 20) + 2 * _MARGIN

    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="13">'
    )
    yield f"<title>Decision tree for {escape(one_line(tree.target))}</title>"
    yield '<rect width="100%" height="100%" fill="#fff"/>'
    for node, condition in traversal.conditions.items():
        depth, middle = traversal.depths[node], middles[node]
        start = lefts[depth - 1] + widths[depth - 1]
        yield (
            f'<g><title>{escape(phrase(condition))}</title><path fill="none" stroke="#8a949e" '
            f'd="M{start} {middles[traversal.parents[node]]}h{_FORK}V{middle}H{lefts[depth]}"/>'
            f'<text x="{start + _FORK + 7}" y="{middle - 6}">{escape(captions[node])}</text></g>'
        )
    for node, depth in enumerate(traversal.depths):
        yield f'<g transform="translate({lefts[depth]} {middles[node] - _HEIGHT // 2})">'
        yield from _box(traversal, description, node, lines[node], widths[depth])
        yield "</g>"
    for line, (colour, name) in enumerate(legend):
        top = _MARGIN + 5 + 20 * line
        yield f'<rect x="{legend_left}" y="{top}" width="12" height="12" fill="{colour}"/>'
        yield f'<text x="{legend_left + 18}" y="{top + 11}">{escape(name)}</text>'
    yield "</svg>"


def _box(
    traversal: Traversal, description: Description, node: int, lines: list[str], width: int
) -> Iterator[str]:
    look = 'rx="3" fill="#fff"' if traversal.children[node] else 'rx="10" fill="#f1f4f6"'
    yield f'<rect width="{width}" height="{_HEIGHT}" stroke="#8a949e" {look}/>'
    yield f'<text x="{_PADDING}" y="18" font-weight="bold">{escape(lines[0])}</text>'
    yield f'<text x="{_PADDING}" y="34" font-size="12" fill="#4a5560">{escape(lines[1])}</text>'
    yield f'<svg x="{_PADDING}" y="40" width="{width - 2 * _PADDING}" height="6">'
    for start, length, colour, title in description.bar(node):
        place = f'x="{start}%" width="{length}%" height="6"'
        yield f'<rect {place} fill="{colour}"><title>{escape(title)}</title></rect>'
    yield "</svg>"


def _columns(levels: list[int], lines: list[list[str]], captions: list[str]) -> tuple[list[int], list[int]]:
    """The left edge and the width of the boxes at each depth."""
    lefts, widths, edge = [], [], _MARGIN
    for start, end in pairwise(levels):
        if start:
            edge += 2 * _FORK + max(map(_width, captions[start:end]))
        lefts.append(edge)
        widths.append(2 * _PADDING + max(_width(line) for pair in lines[start:end] for line in pair))
        edge += widths[-1]
    return lefts, widths


def _middles(traversal: Traversal) -> list[int]:
    """Leaves take a row each, and a parent sits halfway between its outer children."""
    middles = [0] * len(traversal.children)
    for row, leaf in enumerate(node for node in traversal.depth_first() if not traversal.children[node]):
        middles[leaf] = _MARGIN + row * _ROW + _ROW // 2
    for node in reversed(range(len(middles))):
        if children := traversal.children[node]:
            middles[node] = (middles[children[0]] + middles[children[-1]]) // 2
    return middles


def _width(text: str) -> int:
    """Pixels, on the generous side: the viewer chooses the font."""
    return sum(16 if east_asian_width(char) in "WF" else 11 if char.isupper() else 8 for char in text)
