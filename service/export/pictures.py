"""The tree drawn from left to right: as SVG, or as DOT for Graphviz to lay out."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from itertools import accumulate
from typing import NamedTuple
from unicodedata import east_asian_width

from ..errors import Refusal
from ..tree import Tree
from .outline import Outline
from .words import amount, caption, node_lines, one_line, phrase

MAX_NODES = 5000
MAX_LABEL = 60
_PALETTE = (
    *("#2a6fb0", "#e69f00", "#1b9e77", "#c2456f", "#6cbfe8", "#7a5cb8"),
    *("#d95f02", "#9bbf3b", "#8c6d4f", "#f0a3c2", "#3d4f5c", "#e3d24a"),
)
_MARGIN, _HEIGHT, _ROW, _PADDING, _FORK = 16, 52, 62, 10, 18


class Segment(NamedTuple):
    """One class's part of a bar, in percent of its length."""

    label: int
    start: float
    length: float


def colour(label: int) -> str:
    return _PALETTE[label % len(_PALETTE)]


def class_bar(counts: Sequence[float]) -> list[Segment]:
    total = sum(counts)
    return [
        Segment(label, round(100 * (end - count) / total, 2), round(100 * count / total, 2))
        for label, (count, end) in enumerate(zip(counts, accumulate(counts), strict=True))
        if count
    ]


def depth_that_fits(tree: Tree) -> int:
    """The depth to which a picture can show the tree."""
    return bisect_right(tree.levels, MAX_NODES) - 2


def write_dot(outline: Outline) -> Iterator[str]:
    @cache
    def label(*lines: str) -> str:
        # Graphviz reads entities and backslash sequences even in a quoted label.
        text = "\n".join(map(_shortened, lines)).replace("&", "&amp;").replace("\\", "\\\\")
        return 'label="' + text.replace('"', '\\"').replace("\n", "\\n") + '"'

    yield "digraph tree {"
    yield "  rankdir=LR;"
    yield '  node [shape=box, fontname="Helvetica"];'
    yield '  edge [fontname="Helvetica"];'
    for node, children in enumerate(outline.children):
        style = "" if children else f', style="rounded,filled", fillcolor="{colour(outline.labels[node])}40"'
        yield f"  {node} [{label(*_lines(outline, node))}{style}];"
    for node, condition in outline.conditions.items():
        yield f"  {outline.parents[node]} -> {node} [{label(caption(condition))}];"
    yield "}"


def write_svg(outline: Outline) -> Iterator[str]:
    tree = outline.tree
    if len(tree) > MAX_NODES:
        raise Refusal(
            "tree_too_large",
            f"This tree has {len(tree):,} nodes, and a picture holds at most {MAX_NODES:,}. "
            f"Trim it with max_depth={depth_that_fits(tree)}.",
            option="max_depth",
        )
    lines = [[_shortened(line) for line in _lines(outline, node)] for node in range(len(tree))]
    captions = ["", *(_shortened(caption(condition)) for condition in outline.conditions.values())]
    lefts, widths = _columns(tree.levels, lines, captions)
    legend = [_shortened(one_line(name)) for name in tree.classes]
    legend_left = lefts[-1] + widths[-1] + 2 * _MARGIN
    middles = _middles(outline)
    width = legend_left + 20 + max(map(_width, legend)) + _MARGIN
    height = max(tree.leaves * _ROW, len(legend) * 20) + 2 * _MARGIN

    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="13">'
    )
    yield f"<title>Decision tree for {escape(one_line(tree.target))}</title>"
    yield '<rect width="100%" height="100%" fill="#fff"/>'
    for node, condition in outline.conditions.items():
        depth, middle = outline.depths[node], middles[node]
        start = lefts[depth - 1] + widths[depth - 1]
        yield (
            f'<g><title>{escape(phrase(condition))}</title><path fill="none" stroke="#8a949e" '
            f'd="M{start} {middles[outline.parents[node]]}h{_FORK}V{middle}H{lefts[depth]}"/>'
            f'<text x="{start + _FORK + 7}" y="{middle - 6}">{escape(captions[node])}</text></g>'
        )
    for node, depth in enumerate(outline.depths):
        yield f'<g transform="translate({lefts[depth]} {middles[node] - _HEIGHT // 2})">'
        yield from _box(outline, node, lines[node], widths[depth])
        yield "</g>"
    for label, name in enumerate(legend):
        top = _MARGIN + 5 + 20 * label
        yield f'<rect x="{legend_left}" y="{top}" width="12" height="12" fill="{colour(label)}"/>'
        yield f'<text x="{legend_left + 18}" y="{top + 11}">{escape(name)}</text>'
    yield "</svg>"


def _lines(outline: Outline, node: int) -> tuple[str, str]:
    tested = outline.attribute(node) if outline.children[node] else None
    name = outline.tree.classes[outline.labels[node]]
    return node_lines(tested, name, outline.hits[node], outline.weights[node])


def _box(outline: Outline, node: int, lines: list[str], width: int) -> Iterator[str]:
    look = 'rx="3" fill="#fff"' if outline.children[node] else 'rx="10" fill="#f1f4f6"'
    counts = outline.tree.nodes.counts[node].tolist()
    yield f'<rect width="{width}" height="{_HEIGHT}" stroke="#8a949e" {look}/>'
    yield f'<text x="{_PADDING}" y="18" font-weight="bold">{escape(lines[0])}</text>'
    yield f'<text x="{_PADDING}" y="34" font-size="12" fill="#4a5560">{escape(lines[1])}</text>'
    yield f'<svg x="{_PADDING}" y="40" width="{width - 2 * _PADDING}" height="6">'
    for label, start, length in class_bar(counts):
        title = escape(one_line(f"{outline.tree.classes[label]}: {amount(counts[label])}"))
        yield (
            f'<rect x="{start}%" width="{length}%" height="6" fill="{colour(label)}">'
            f"<title>{title}</title></rect>"
        )
    yield "</svg>"


def _columns(levels: list[int], lines: list[list[str]], captions: list[str]) -> tuple[list[int], list[int]]:
    """The left edge and the width of the boxes at each depth."""
    lefts, widths, edge = [], [], _MARGIN
    for level in map(slice, levels, levels[1:]):
        if level.start:
            edge += 2 * _FORK + max(map(_width, captions[level]))
        lefts.append(edge)
        widths.append(2 * _PADDING + max(_width(line) for pair in lines[level] for line in pair))
        edge += widths[-1]
    return lefts, widths


def _middles(outline: Outline) -> list[int]:
    """Leaves take a row each, and a parent sits halfway between its outer children."""
    middles = [0] * len(outline.children)
    for row, leaf in enumerate(node for node in outline.depth_first() if not outline.children[node]):
        middles[leaf] = _MARGIN + row * _ROW + _ROW // 2
    for node in reversed(range(len(middles))):
        if children := outline.children[node]:
            middles[node] = (middles[children[0]] + middles[children[-1]]) // 2
    return middles


def _width(text: str) -> int:
    """Pixels, on the generous side: the viewer chooses the font."""
    return sum(16 if east_asian_width(char) in "WF" else 11 if char.isupper() else 8 for char in text)


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 1] + "…"
