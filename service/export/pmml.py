"""PMML 4.4.

PMML has a strategy for blending the children at a missing value, but JPMML refuses it and PMML4S blends
only one level. So a TreeModel answers complete rows, and for the others a second model spells out the sum:
a derived field holds the share of the row that reaches each node, and a class adds up its leaves.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from math import floor, inf
from xml.sax.saxutils import escape

from ..errors import Refusal
from ..table import Attribute, format_date
from .outline import Condition, Outline

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_DATE_PARTS = ((1, 4, 1), (6, 2, 12), (9, 2, 31), (12, 2, 24), (15, 2, 60), (18, 2, 60), (21, 3, 1000))
"""Where each number stands in ISO 8601, its length, and how many of it make one of the number before."""
_TIE_BREAK = 1e-12
_ZERO, _ONE = "<Constant>0.0</Constant>", "<Constant>1.0</Constant>"


def write_pmml(outline: Outline) -> Iterator[str]:
    return _Document(outline).lines()


class _Document:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.tree = outline, outline.tree
        self.text = cache(_text)
        self.classes = [_text(name) for name in self.tree.classes]
        self.columns = {self.tree.target, *(attribute.name for attribute in self.tree.inputs)}
        self.prefix = "_" * max(len(name) - len(name.lstrip("_")) + 1 for name in self.columns)
        """Starts the names of derived fields, and of no column."""
        self.fold = str.lower if self.tree.conventions.fold_case else str
        self.fields = {
            attribute: f"{self.prefix}input{index}" if self.is_derived(attribute) else _text(attribute.name)
            for index, attribute in enumerate(self.tree.inputs)
        }
        self.blends = [
            bool(children) and missing < 0
            for children, missing in zip(
                outline.children, self.tree.nodes.missing_child.tolist(), strict=True
            )
        ]

    def is_derived(self, attribute: Attribute) -> bool:
        return attribute.type == "date" or (attribute.type == "categorical" and self.fold is not str)

    def lines(self) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>'
        yield '<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">'
        yield '<Header><Application name="Gaintree"/></Header>'
        yield from self.dictionaries()
        blended = {self.outline.attribute(node) for node, blends in enumerate(self.blends) if blends}
        if not blended:
            yield from self.tree_model(self.output())
        else:
            known = [self.is_known(attribute) for attribute in self.tree.inputs if attribute in blended]
            yield f'<MiningModel functionName="classification">{self.schema()}{self.output()}'
            yield '<Segmentation multipleModelMethod="selectFirst">'
            yield f'<Segment id="complete">{_compound("and", known)}'
            yield from self.tree_model()
            yield '</Segment><Segment id="incomplete"><True/>'
            yield from self.blending_model()
            yield "</Segment></Segmentation></MiningModel>"
        yield "</PMML>"

    def dictionaries(self) -> Iterator[str]:
        markers = ["?", *self.tree.conventions.missing]
        missing = "".join(f'<Value value="{_text(marker)}" property="missing"/>' for marker in markers)
        yield "<DataDictionary>"
        for attribute in self.tree.inputs:
            kind = _kind(attribute.type == "numeric")
            yield f'<DataField name="{_text(attribute.name)}" {kind}>{missing}</DataField>'
        values = "".join(f'<Value value="{name}"/>' for name in self.classes)
        yield f'<DataField name="{_text(self.tree.target)}" {_kind(False)}>{values}</DataField>'
        yield "</DataDictionary><TransformationDictionary>"
        for attribute in filter(self.is_derived, self.tree.inputs):
            yield from _derived_input(attribute, self.fields[attribute])
        yield "</TransformationDictionary>"

    def schema(self) -> str:
        inputs = "".join(f'<MiningField name="{_text(attribute.name)}"/>' for attribute in self.tree.inputs)
        target = f'<MiningField name="{_text(self.tree.target)}" usageType="target"/>'
        return f"<MiningSchema>{inputs}{target}</MiningSchema>"

    def output(self) -> str:
        def field(name: str, details: str) -> str:
            return f'<OutputField name="{_text(self.prefix * (name in self.columns) + name)}" {details}/>'

        predicted = field(f"predicted_{self.tree.target}", f'{_kind(False)} feature="predictedValue"')
        probabilities = (
            field(f"probability_{name}", f'{_kind(True)} feature="probability" value="{_text(name)}"')
            for name in self.tree.classes
        )
        return f"<Output>{predicted}{''.join(probabilities)}</Output>"

    def tree_model(self, output: str = "") -> Iterator[str]:
        outline, classes = self.outline, self.classes
        distributions = outline.joined_counts(
            lambda _, label, weight: f'<ScoreDistribution value="{classes[label]}" recordCount="{weight!r}"/>'
        )
        yield '<TreeModel functionName="classification" noTrueChildStrategy="returnLastPrediction">'
        yield self.schema() + output
        open_nodes = 0
        for node in outline.depth_first():
            yield (
                f'{"</Node>" * (open_nodes - outline.depths[node])}<Node id="{node}" '
                f'score="{classes[outline.labels[node]]}" recordCount="{outline.weights[node]!r}">'
                f"{self.predicate(outline.conditions[node]) if node else '<True/>'}{distributions[node]}"
            )
            open_nodes = outline.depths[node] + 1
        yield "</Node>" * open_nodes + "</TreeModel>"

    def predicate(self, condition: Condition) -> str:
        field = self.fields[condition.attribute]
        op, values = self.comparison(condition)
        tests = [f'<SimplePredicate field="{field}" operator="{op}" value="{value}"/>' for value in values]
        if condition.takes_missing:
            tests.append(f'<SimplePredicate field="{field}" operator="isMissing"/>')
        return _compound("or", tests)

    def is_known(self, attribute: Attribute) -> str:
        return f'<SimplePredicate field="{self.fields[attribute]}" operator="isNotMissing"/>'

    def comparison(self, condition: Condition) -> tuple[str, list[str]]:
        """An operator, and the values with any of which it must hold."""
        attribute, _, above, at_most, categories, _ = condition
        if attribute.type == "categorical":
            return "equal", [self.text(self.fold(category)) for category in categories]
        op, threshold = ("lessOrEqual", at_most) if at_most < inf else ("greaterThan", above)
        return op, [repr(_date_rank(threshold) if attribute.type == "date" else threshold)]

    def blending_model(self) -> Iterator[str]:
        outline, prefix = self.outline, self.prefix
        yield '<RegressionModel functionName="classification" normalizationMethod="simplemax">'
        yield self.schema()
        yield "<LocalTransformations>" + _derived(f"{prefix}node0", _ONE)
        ends = {}
        for node, children in enumerate(outline.children):
            if not children:
                ends[node] = f"{prefix}node{node}"
                continue
            for child in children:
                condition = outline.conditions[child]
                share = outline.weights[child] / outline.weights[node]
                if_missing = share if self.blends[node] else float(condition.takes_missing)
                yield _derived(f"{prefix}node{child}", self.arrival(node, condition, if_missing))
            if stop := outline.stop(node):
                ends[node] = f"{prefix}stop{node}"
                yield _derived(ends[node], self.arrival(node, stop, 0.0))
        yield "</LocalTransformations>"
        for label, counts in enumerate(self.tree.nodes.counts.T):
            intercept = (len(self.classes) - 1 - label) * _TIE_BREAK
            yield f'<RegressionTable intercept="{intercept!r}" targetCategory="{self.classes[label]}">'
            holders = counts.nonzero()[0]
            shares = counts[holders] / self.tree.weights[holders]
            yield "\n".join(
                f'<NumericPredictor name="{ends[node]}" coefficient="{share!r}"/>'
                for node, share in zip(holders.tolist(), shares.tolist(), strict=True)
                if node in ends
            )
            yield "</RegressionTable>"
        yield "</RegressionModel>"

    def arrival(self, parent: int, condition: Condition, if_missing: float) -> str:
        """The share of a row that reaches the parent and passes the condition."""
        name = self.fields[condition.attribute]
        field, (op, values) = f'<FieldRef field="{name}"/>', self.comparison(condition)
        if op == "equal":  # not `isIn`: PMML4S cuts a Constant's text short at an entity
            matches = [f'<NormDiscrete field="{name}" value="{value}"/>' for value in values]
            if_known = matches[0] if len(matches) == 1 else _apply("max", _ZERO, *(matches or [_ZERO]))
            if condition.negated:
                if_known = _apply("-", _ONE, if_known)
        else:
            test = f'<Apply function="{op}">{field}<Constant dataType="double">{values[0]}</Constant></Apply>'
            if_known = f'<Apply function="if">{test}{_ONE}{_ZERO}</Apply>'
        return (
            f'<Apply function="*"><FieldRef field="{self.prefix}node{parent}"/>'
            f'<Apply function="if"><Apply function="isMissing">{field}</Apply>'
            f"<Constant>{if_missing!r}</Constant>{if_known}</Apply></Apply>"
        )


def _derived_input(attribute: Attribute, name: str) -> Iterator[str]:
    """A category in lower case, or a date's rank. Evaluators agree on text, but not on PMML's date types."""
    source = f'<FieldRef field="{_text(attribute.name)}"/>'

    def if_known(expression: str) -> str:
        return _apply("if", _apply("isNotMissing", source), expression)

    if attribute.type == "categorical":
        yield _derived(name, if_known(_apply("lowercase", source)), numeric=False)
        return
    padded = _apply("concat", source, _constant("0" * 23))
    digits = _apply("replace", padded, _constant("[^0-9]"), _constant("0"))
    rank = _ZERO
    for start, length, base in _DATE_PARTS:
        part = _apply("substring", digits, _constant(start), _constant(length))
        yield _derived(f"{name}at{start}", if_known(part))
        rank = _apply("+", _apply("*", rank, _constant(base)), f'<FieldRef field="{name}at{start}"/>')
    yield _derived(name, if_known(rank))


def _date_rank(milliseconds: float) -> int:
    """The number that `_derived_input` makes of a date."""
    text = datetime.fromisoformat(format_date(floor(milliseconds))).isoformat(timespec="milliseconds")
    rank = 0
    for start, length, base in _DATE_PARTS:
        rank = rank * base + int(text[start - 1 : start - 1 + length])
    return rank


def _text(text: str) -> str:
    if _NOT_XML.search(text):
        raise Refusal("not_exportable", f"XML cannot hold a character in {text!r}. Try format=python.")
    return escape(text, _ENTITIES)


def _kind(numeric: bool) -> str:
    return 'optype="continuous" dataType="double"' if numeric else 'optype="categorical" dataType="string"'


def _derived(name: str, expression: str, numeric: bool = True) -> str:
    return f'<DerivedField name="{name}" {_kind(numeric)}>{expression}</DerivedField>'


def _apply(function: str, *arguments: str) -> str:
    return f'<Apply function="{function}">{"".join(arguments)}</Apply>'


def _constant(value: str | int) -> str:
    return f'<Constant dataType="{"string" if isinstance(value, str) else "integer"}">{value}</Constant>'


def _compound(operator: str, predicates: list[str]) -> str:
    if len(predicates) == 1:
        return predicates[0]
    return f'<CompoundPredicate booleanOperator="{operator}">{"".join(predicates)}</CompoundPredicate>'
