"""What the model reports: `predicted_<target>`, and a `probability_<class>` for each class."""

from collections.abc import Iterator

import numpy as np

from ....tree import TOLERANCE, Tree
from .elements import NUMBER, STRING, apply, constant, field, text


class Outputs:
    def __init__(self, tree: Tree, prefix: str) -> None:
        columns = {tree.target, *(attribute.name for attribute in tree.inputs)}

        def unique(name: str) -> str:
            return text(prefix + name if name in columns else name)

        self.prefix = prefix
        self.predicted = unique(f"predicted_{tree.target}")
        self.probabilities = {text(name): unique(f"probability_{name}") for name in tree.classes}
        """Each class, and the name of its output."""

    def of_predicted_value(self) -> str:
        """The class is a TreeModel's `score`, or else the likeliest."""
        predicted = f'<OutputField name="{self.predicted}" {STRING} feature="predictedValue"/>'
        return f"<Output>{predicted}{self._probability_fields()}</Output>"

    def of_cheapest_class(self, costs: np.ndarray) -> str:
        """The class is the first of those with the least expected cost."""
        return f"<Output>{self._probability_fields()}{''.join(self._cheapest_class(costs))}</Output>"

    def _probability_fields(self) -> str:
        return "".join(
            f'<OutputField name="{name}" {NUMBER} feature="probability" value="{value}"/>'
            for value, name in self.probabilities.items()
        )

    def _cheapest_class(self, costs: np.ndarray) -> Iterator[str]:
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
