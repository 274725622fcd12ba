"""A classification tree reports `predicted_<target>`, and a `probability_<class>` for each class."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ....tree import TOLERANCE
from ...traversal import Traversal
from .elements import NUMBER, STRING, apply, constant, field, text
from .writer import Writer

_MAX_DENSE_COUNTS = 100_000
"""PMML4S gives NaN for a class that a node does not list, but in a large tree the zeros are too many."""
_TIE_BREAK = 1e-12
"""Above a sum's rounding error and below any real difference: it makes the first of tied classes win."""


class ClassWriter(Writer):
    def __init__(self, traversal: Traversal) -> None:
        super().__init__(traversal)
        self.classes = [text(name) for name in self.tree.classes]
        self.predicted = self.output_name(f"predicted_{self.tree.target}")
        self.probabilities = {
            text(name): self.output_name(f"probability_{name}") for name in self.tree.classes
        }
        """Each class, and the name of its output."""

    def target_field(self) -> str:
        values = "".join(f'<Value value="{name}"/>' for name in self.classes)
        return f'<DataField name="{text(self.tree.target)}" {STRING}>{values}</DataField>'

    def node(self, node: int) -> tuple[str, str]:
        return self.classes[self.tree.labels[node]], self._distributions[node]

    def tree_output(self) -> str:
        """The class is a TreeModel's `score`, or else the likeliest."""
        predicted = f'<OutputField name="{self.predicted}" {STRING} feature="predictedValue"/>'
        return f"<Output>{predicted}{self._probability_fields()}</Output>"

    def shared_output(self) -> str:
        """With costs each model has its own, since PMML4S works out no expression in a MiningModel's."""
        return self.tree_output() if self.traversal.costs is None else ""

    def blending_model(self) -> Iterator[str]:
        yield f'<RegressionModel {self.function} normalizationMethod="simplemax">'
        yield self.schema()
        if (costs := self.traversal.costs) is not None:
            yield f"<Output>{self._probability_fields()}{''.join(self._cheapest_class(costs))}</Output>"
        yield "<LocalTransformations>"
        yield from self.shares()
        yield "</LocalTransformations>"
        for label, probabilities in enumerate(self.tree.probabilities.T):
            intercept = (len(self.classes) - 1 - label) * _TIE_BREAK
            yield f'<RegressionTable intercept="{intercept!r}" targetCategory="{self.classes[label]}">'
            yield "\n".join(
                f'<NumericPredictor name="{self.ends[node]}" coefficient="{probabilities.item(node)!r}"/>'
                for node in probabilities.nonzero()[0].tolist()
                if node in self.ends
            )
            yield "</RegressionTable>"
        yield "</RegressionModel>"

    @cached_property
    def _distributions(self) -> list[str]:
        tree = self.tree

        def distribution(node: int, label: int) -> str:
            count = f'recordCount="{tree.nodes.counts.item(node, label)!r}"'
            adjusted = f' probability="{tree.probabilities.item(node, label)!r}"' if tree.adjusted else ""
            return f'<ScoreDistribution value="{self.classes[label]}" {count}{adjusted}/>'

        with_zeros = tree.nodes.counts.size <= _MAX_DENSE_COUNTS
        return self.traversal.joined_probabilities(distribution, with_zeros=with_zeros)

    def _probability_fields(self) -> str:
        return "".join(
            f'<OutputField name="{name}" {NUMBER} feature="probability" value="{value}"/>'
            for value, name in self.probabilities.items()
        )

    def _cheapest_class(self, costs: np.ndarray) -> Iterator[str]:
        """The first of those with the least expected cost."""
        for label, column in enumerate(costs.T.tolist()):
            pairs = zip(self.probabilities.values(), column, strict=True)
            terms = (apply("*", field(name), constant(cost)) for name, cost in pairs)
            yield self._step(f"cost{label}", apply("sum", *terms))
        expected = [field(f"{self.prefix}cost{label}") for label in range(len(costs))]
        yield self._step("least", apply("+", apply("min", *expected), constant(TOLERANCE)))
        least, past_the_last = field(f"{self.prefix}least"), constant(float(len(costs)))
        labels = (
            apply("if", apply("lessOrEqual", cost, least), constant(float(label)), past_the_last)
            for label, cost in enumerate(expected)
        )
        yield self._step("label", apply("min", *labels))
        yield f'<OutputField name="{self.predicted}" {STRING} feature="transformedValue">'
        yield f'<Discretize field="{self.prefix}label" dataType="string">'
        for label, value in enumerate(self.probabilities):
            interval = f'<Interval closure="closedOpen" leftMargin="{label}" rightMargin="{label + 1}"/>'
            yield f'<DiscretizeBin binValue="{value}">{interval}</DiscretizeBin>'
        yield "</Discretize></OutputField>"

    def _step(self, name: str, expression: str) -> str:
        details = f'{NUMBER} feature="transformedValue" isFinalResult="false"'
        return f'<OutputField name="{self.prefix}{name}" {details}>{expression}</OutputField>'
