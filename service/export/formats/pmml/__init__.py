"""PMML 4.4.

PMML has a strategy for blending the children at a missing value, but JPMML refuses it and PMML4S blends
only one level. So a TreeModel answers complete rows, and for the others a second model spells out the sum:
a derived field holds the share of the row that reaches each node, and a class adds up its leaves.
"""

from collections.abc import Iterator

from ....tree import TOLERANCE
from ...traversal import Traversal
from .elements import NUMBER, ONE, STRING, ZERO, apply, compound, constant, derived, field, is_among, text
from .inputs import Inputs
from .outputs import Outputs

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
        self.inputs = Inputs(self.tree)
        self.prefix = self.inputs.prefix
        self.outputs = Outputs(self.tree, self.prefix)
        self.blended = {traversal.attribute(node) for node, blends in enumerate(traversal.blends) if blends}

    def lines(self) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>'
        yield '<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">'
        yield '<Header><Application name="Gaintree"/></Header>'
        yield from self.dictionaries()
        yield from self.mining_model() if self.blended else self.tree_model(self.outputs.of_predicted_value())
        yield "</PMML>"

    def dictionaries(self) -> Iterator[str]:
        yield "<DataDictionary>"
        yield from self.inputs.data_fields()
        values = "".join(f'<Value value="{name}"/>' for name in self.classes)
        yield f'<DataField name="{text(self.tree.target)}" {STRING}>{values}</DataField>'
        yield "</DataDictionary><TransformationDictionary>"
        yield from self.inputs.derived_fields()
        yield "</TransformationDictionary>"

    def schema(self) -> str:
        inputs = "".join(f'<MiningField name="{text(attribute.name)}"/>' for attribute in self.tree.inputs)
        target = f'<MiningField name="{text(self.tree.target)}" usageType="target"/>'
        return f"<MiningSchema>{inputs}{target}</MiningSchema>"

    def mining_model(self) -> Iterator[str]:
        known = [
            f'<SimplePredicate field="{name}" operator="isNotMissing"/>'
            for attribute, name in self.inputs.names.items()
            if attribute in self.blended
        ]
        output, of_tree, of_blend = self.outputs.of_predicted_value(), "", ""
        if (costs := self.traversal.costs) is not None:
            # Each segment has its own, since PMML4S works out no expression in the output of a MiningModel.
            output, of_tree, of_blend = "", output, self.outputs.of_cheapest_class(costs)
        yield f'<MiningModel functionName="classification">{self.schema()}{output}'
        yield '<Segmentation multipleModelMethod="selectFirst">'
        yield f'<Segment id="complete">{compound("and", known)}'
        yield from self.tree_model(of_tree)
        yield '</Segment><Segment id="incomplete"><True/>'
        yield from self.blending_model(of_blend)
        yield "</Segment></Segmentation></MiningModel>"

    def tree_model(self, output: str) -> Iterator[str]:
        traversal, tree, classes = self.traversal, self.tree, self.classes

        def distribution(node: int, label: int) -> str:
            count = f'recordCount="{tree.nodes.counts.item(node, label)!r}"'
            adjusted = f' probability="{tree.probabilities.item(node, label)!r}"' if tree.adjusted else ""
            return f'<ScoreDistribution value="{classes[label]}" {count}{adjusted}/>'

        with_zeros = tree.nodes.counts.size <= _MAX_DENSE_COUNTS
        distributions = traversal.joined_probabilities(distribution, with_zeros=with_zeros)
        yield '<TreeModel functionName="classification" noTrueChildStrategy="returnLastPrediction">'
        yield self.schema() + output
        open_nodes = 0
        for node in traversal.depth_first():
            predicate = self.inputs.predicate(traversal.conditions[node]) if node else "<True/>"
            yield (
                f'{"</Node>" * (open_nodes - traversal.depths[node])}<Node id="{node}" '
                f'score="{classes[traversal.labels[node]]}" recordCount="{traversal.weights[node]!r}">'
                f"{predicate}{distributions[node]}"
            )
            open_nodes = traversal.depths[node] + 1
        yield "</Node>" * open_nodes + "</TreeModel>"

    def blending_model(self, output: str) -> Iterator[str]:
        traversal, prefix = self.traversal, self.prefix
        yield '<RegressionModel functionName="classification" normalizationMethod="simplemax">'
        yield self.schema() + output
        yield "<LocalTransformations>" + derived(f"{prefix}node0", ONE)
        ends = {}
        for node, children in enumerate(traversal.children):
            for child in children:
                passes = self.inputs.passes(traversal.conditions[child])
                yield derived(
                    f"{prefix}node{child}", self.share(node, passes, traversal.share_of_missing(child))
                )
            if not children:
                ends[node] = f"{prefix}node{node}"
            elif traversal.may_end_at(node):
                ends[node] = f"{prefix}stop{node}"
                yield derived(ends[node], self.share(node, self.has_no_branch(node), 0.0))
        yield "</LocalTransformations>"
        for label, probabilities in enumerate(self.tree.probabilities.T):
            intercept = (len(self.classes) - 1 - label) * _TIE_BREAK
            yield f'<RegressionTable intercept="{intercept!r}" targetCategory="{self.classes[label]}">'
            yield "\n".join(
                f'<NumericPredictor name="{ends[node]}" coefficient="{probabilities.item(node)!r}"/>'
                for node in probabilities.nonzero()[0].tolist()
                if node in ends
            )
            yield "</RegressionTable>"
        yield "</RegressionModel>"

    def has_no_branch(self, node: int) -> str:
        traversal, attribute = self.traversal, self.traversal.attribute(node)
        routed = [
            name for child in traversal.children[node] for name in traversal.conditions[child].categories
        ]
        return apply("-", ONE, is_among(self.inputs.names[attribute], self.inputs.values(attribute, routed)))

    def share(self, node: int, if_known: str, if_missing: float) -> str:
        """The share of a row that reaches the node, times a factor that depends on the value tested there."""
        is_missing = apply("isMissing", field(self.inputs.names[self.traversal.attribute(node)]))
        factor = apply("if", is_missing, constant(if_missing), if_known)
        return apply("*", field(f"{self.prefix}node{node}"), factor)
