"""PMML 4.4.

PMML has a strategy for blending the children at a missing value, but JPMML refuses it and PMML4S blends
only one level. So a TreeModel answers complete rows, and for the others a second model spells out the sum:
a derived field holds the share of the row that reaches each node, and a class adds up its leaves.
"""

from collections.abc import Iterator

from ...table import Attribute
from ...tree import LEAF, NO_CHILD, Condition
from ..traversal import Traversal
from .pmml_elements import NUMBER, ONE, STRING, ZERO, apply, compound, date_rank, derived, derived_input, text

_MAX_DENSE_COUNTS = 100_000
"""PMML4S gives NaN for a class that a node does not list, but in a large tree the zeros are too many."""
_TIE_BREAK = 1e-12
"""Above a sum's rounding error and below any real difference: it makes the first of tied classes win."""


def write_pmml(traversal: Traversal) -> Iterator[str]:
    return _PmmlWriter(traversal).lines()


class _PmmlWriter:
    def __init__(self, traversal: Traversal) -> None:
        self.traversal, self.tree = traversal, traversal.tree
        self.classes = [text(name) for name in self.tree.classes]
        self.columns = {self.tree.target, *(attribute.name for attribute in self.tree.inputs)}
        self.prefix = "_" * max(len(name) - len(name.lstrip("_")) + 1 for name in self.columns)
        """Starts the names of derived fields, and of no column."""
        self.folds_case = self.tree.conventions.fold_case
        self.fields = {
            attribute: f"{self.prefix}input{index}" if self.is_derived(attribute) else text(attribute.name)
            for index, attribute in enumerate(self.tree.inputs)
        }
        nodes = self.tree.nodes
        self.blends = ((nodes.attribute != LEAF) & (nodes.missing_child == NO_CHILD)).tolist()

    def is_derived(self, attribute: Attribute) -> bool:
        return attribute.type == "date" or (attribute.type == "categorical" and self.folds_case)

    def category(self, name: str) -> str:
        return text(name.lower() if self.folds_case else name)

    def lines(self) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>'
        yield '<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">'
        yield '<Header><Application name="Gaintree"/></Header>'
        yield from self.dictionaries()
        blended = {self.traversal.attribute(node) for node, blends in enumerate(self.blends) if blends}
        if not blended:
            yield from self.tree_model(self.output())
        else:
            known = [self.is_known(attribute) for attribute in self.tree.inputs if attribute in blended]
            yield f'<MiningModel functionName="classification">{self.schema()}{self.output()}'
            yield '<Segmentation multipleModelMethod="selectFirst">'
            yield f'<Segment id="complete">{compound("and", known)}'
            yield from self.tree_model()
            yield '</Segment><Segment id="incomplete"><True/>'
            yield from self.blending_model()
            yield "</Segment></Segmentation></MiningModel>"
        yield "</PMML>"

    def dictionaries(self) -> Iterator[str]:
        markers = ["?", *self.tree.conventions.missing]
        missing = "".join(f'<Value value="{text(marker)}" property="missing"/>' for marker in markers)
        yield "<DataDictionary>"
        for attribute in self.tree.inputs:
            kind = NUMBER if attribute.type == "numeric" else STRING
            yield f'<DataField name="{text(attribute.name)}" {kind}>{missing}</DataField>'
        values = "".join(f'<Value value="{name}"/>' for name in self.classes)
        yield f'<DataField name="{text(self.tree.target)}" {STRING}>{values}</DataField>'
        yield "</DataDictionary><TransformationDictionary>"
        for attribute in filter(self.is_derived, self.tree.inputs):
            yield from derived_input(attribute, self.fields[attribute])
        yield "</TransformationDictionary>"

    def schema(self) -> str:
        inputs = "".join(f'<MiningField name="{text(attribute.name)}"/>' for attribute in self.tree.inputs)
        target = f'<MiningField name="{text(self.tree.target)}" usageType="target"/>'
        return f"<MiningSchema>{inputs}{target}</MiningSchema>"

    def output(self) -> str:
        def field(name: str, details: str) -> str:
            unique = self.prefix + name if name in self.columns else name
            return f'<OutputField name="{text(unique)}" {details}/>'

        predicted = field(f"predicted_{self.tree.target}", f'{STRING} feature="predictedValue"')
        probabilities = (
            field(f"probability_{name}", f'{NUMBER} feature="probability" value="{text(name)}"')
            for name in self.tree.classes
        )
        return f"<Output>{predicted}{''.join(probabilities)}</Output>"

    def tree_model(self, output: str = "") -> Iterator[str]:
        traversal, classes = self.traversal, self.classes
        distributions = traversal.joined_counts(
            lambda label, weight: f'<ScoreDistribution value="{classes[label]}" recordCount="{weight!r}"/>',
            with_zeros=self.tree.nodes.counts.size <= _MAX_DENSE_COUNTS,
        )
        yield '<TreeModel functionName="classification" noTrueChildStrategy="returnLastPrediction">'
        yield self.schema() + output
        open_nodes = 0
        for node in traversal.depth_first():
            yield (
                f'{"</Node>" * (open_nodes - traversal.depths[node])}<Node id="{node}" '
                f'score="{classes[traversal.labels[node]]}" recordCount="{traversal.weights[node]!r}">'
                f"{self.predicate(traversal.conditions[node]) if node else '<True/>'}{distributions[node]}"
            )
            open_nodes = traversal.depths[node] + 1
        yield "</Node>" * open_nodes + "</TreeModel>"

    def predicate(self, condition: Condition) -> str:
        start = f'<SimplePredicate field="{self.fields[condition.attribute]}" operator='
        if condition.attribute.type == "categorical":
            tests = [f'{start}"equal" value="{self.category(name)}"/>' for name in condition.categories]
        else:
            tests = [f'{start}"{_operator(condition)}" value="{_threshold(condition)}"/>']
        if condition.takes_missing:
            tests.append(f'{start}"isMissing"/>')
        return compound("or", tests)

    def is_known(self, attribute: Attribute) -> str:
        return f'<SimplePredicate field="{self.fields[attribute]}" operator="isNotMissing"/>'

    def blending_model(self) -> Iterator[str]:
        traversal, prefix = self.traversal, self.prefix
        yield '<RegressionModel functionName="classification" normalizationMethod="simplemax">'
        yield self.schema()
        yield "<LocalTransformations>" + derived(f"{prefix}node0", ONE)
        ends = {}
        for node, children in enumerate(traversal.children):
            if not children:
                ends[node] = f"{prefix}node{node}"
                continue
            for child in children:
                condition = traversal.conditions[child]
                share = traversal.weights[child] / traversal.weights[node]
                if_missing = share if self.blends[node] else float(condition.takes_missing)
                yield derived(f"{prefix}node{child}", self.arrival(node, condition, if_missing))
            if stop := traversal.stop(node):
                ends[node] = f"{prefix}stop{node}"
                yield derived(ends[node], self.arrival(node, stop, 0.0))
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
        field = f'<FieldRef field="{name}"/>'
        if condition.attribute.type == "categorical":
            # Not `isIn`, since PMML4S cuts a Constant's text short at an entity.
            values = map(self.category, condition.categories)
            matches = [f'<NormDiscrete field="{name}" value="{value}"/>' for value in values] or [ZERO]
            if_known = apply("max", *matches) if len(matches) > 1 else matches[0]
            if condition.negated:
                if_known = apply("-", ONE, if_known)
        else:
            if_known = (
                f'<Apply function="if"><Apply function="{_operator(condition)}">{field}'
                f'<Constant dataType="double">{_threshold(condition)}</Constant></Apply>{ONE}{ZERO}</Apply>'
            )
        return (
            f'<Apply function="*"><FieldRef field="{self.prefix}node{parent}"/>'
            f'<Apply function="if"><Apply function="isMissing">{field}</Apply>'
            f"<Constant>{if_missing!r}</Constant>{if_known}</Apply></Apply>"
        )


def _operator(condition: Condition) -> str:
    return "lessOrEqual" if condition.op == "<=" else "greaterThan"


def _threshold(condition: Condition) -> float:
    threshold = condition.threshold
    return date_rank(threshold) if condition.attribute.type == "date" else threshold
