"""The models of a document, and all of them that is the same for both tasks."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from ...traversal import Traversal
from .elements import ONE, apply, compound, constant, derived, field, is_among, text
from .inputs import Inputs


class Writer(ABC):
    def __init__(self, traversal: Traversal) -> None:
        self.traversal, self.tree = traversal, traversal.tree
        self.inputs = Inputs(self.tree)
        self.prefix = self.inputs.prefix
        self.function = f'functionName="{self.tree.task}"'
        self.blended = {traversal.attribute(node) for node, blends in enumerate(traversal.blends) if blends}
        self.ends = {
            node: f"{self.prefix}{'stop' if traversal.children[node] else 'node'}{node}"
            for node in range(len(self.tree))
            if traversal.may_end_at(node)
        }
        """The derived field that holds the share of a row that ends at each node."""
        self._columns = {self.tree.target, *(attribute.name for attribute in self.tree.inputs)}

    @abstractmethod
    def target_field(self) -> str: ...

    @abstractmethod
    def node(self, node: int) -> tuple[str, str]:
        """A Node's `score`, and the elements that follow its predicate."""

    @abstractmethod
    def tree_output(self) -> str: ...

    @abstractmethod
    def blending_model(self) -> Iterator[str]:
        """A model whose LocalTransformations start with `shares`."""

    def shared_output(self) -> str:
        """The Output of both models, if it can be given once."""
        return ""

    def output_name(self, name: str) -> str:
        return text(self.prefix + name if name in self._columns else name)

    def lines(self) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>'
        yield '<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">'
        yield '<Header><Application name="Gaintree"/></Header>'
        yield from self.dictionaries()
        yield from self.mining_model() if self.blended else self.tree_model(self.tree_output())
        yield "</PMML>"

    def dictionaries(self) -> Iterator[str]:
        yield "<DataDictionary>"
        yield from self.inputs.data_fields()
        yield self.target_field()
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
        shared = self.shared_output()
        yield f"<MiningModel {self.function}>{self.schema()}{shared}"
        yield '<Segmentation multipleModelMethod="selectFirst">'
        yield f'<Segment id="complete">{compound("and", known)}'
        yield from self.tree_model("" if shared else self.tree_output())
        yield '</Segment><Segment id="incomplete"><True/>'
        yield from self.blending_model()
        yield "</Segment></Segmentation></MiningModel>"

    def tree_model(self, output: str) -> Iterator[str]:
        traversal = self.traversal
        yield f'<TreeModel {self.function} noTrueChildStrategy="returnLastPrediction">'
        yield self.schema() + output
        open_nodes = 0
        for node in traversal.depth_first():
            predicate = self.inputs.predicate(traversal.conditions[node]) if node else "<True/>"
            score, content = self.node(node)
            yield (
                f'{"</Node>" * (open_nodes - traversal.depths[node])}<Node id="{node}" '
                f'score="{score}" recordCount="{traversal.weights[node]!r}">{predicate}{content}'
            )
            open_nodes = traversal.depths[node] + 1
        yield "</Node>" * open_nodes + "</TreeModel>"

    def shares(self) -> Iterator[str]:
        """The derived fields of `ends`, and those of the nodes above them."""
        traversal, prefix = self.traversal, self.prefix
        yield derived(f"{prefix}node0", ONE)
        for node, children in enumerate(traversal.children):
            for child in children:
                passes = self.inputs.passes(traversal.conditions[child])
                share = self._share(node, passes, traversal.share_of_missing(child))
                yield derived(f"{prefix}node{child}", share)
            if children and node in self.ends:
                yield derived(self.ends[node], self._share(node, self._has_no_branch(node), 0.0))

    def _has_no_branch(self, node: int) -> str:
        traversal, attribute = self.traversal, self.traversal.attribute(node)
        routed = [
            name for child in traversal.children[node] for name in traversal.conditions[child].categories
        ]
        return apply("-", ONE, is_among(self.inputs.names[attribute], self.inputs.values(attribute, routed)))

    def _share(self, node: int, if_known: str, if_missing: float) -> str:
        """The share of a row that reaches the node, times a factor that depends on the value tested there."""
        is_missing = apply("isMissing", field(self.inputs.names[self.traversal.attribute(node)]))
        factor = apply("if", is_missing, constant(if_missing), if_known)
        return apply("*", field(f"{self.prefix}node{node}"), factor)
