"""A regression tree reports `predicted_<target>`, `lower_<target>` and `upper_<target>`."""

from collections.abc import Callable, Iterator

import numpy as np

from ....tree import INTERVAL_DEVIATIONS, Estimates
from ...traversal import Traversal
from .elements import NUMBER, ONE, ZERO, apply, constant, derived, field, text
from .writer import Writer


class ValueWriter(Writer):
    """Blends as `tree.predict_values` does."""

    def __init__(self, traversal: Traversal, estimates: Estimates) -> None:
        super().__init__(traversal)
        self.estimates = estimates
        self.bounds = {"lower": estimates.lower, "upper": estimates.upper}
        self.value = f"{self.prefix}value"

    def target_field(self) -> str:
        return f'<DataField name="{text(self.tree.target)}" {NUMBER}/>'

    def node(self, node: int) -> tuple[str, str]:
        return repr(self.estimates.value.item(node)), ""

    def tree_output(self) -> str:
        """A Node has only one score, so the bounds are looked up by its id."""
        end = f"{self.prefix}end"
        details = 'optype="categorical" dataType="string" feature="entityId" isFinalResult="false"'
        return self._output(
            lambda side: _looked_up(end, {node: self.bounds[side].item(node) for node in self.ends}),
            steps=f'<OutputField name="{end}" {details}/>',
        )

    def blending_model(self) -> Iterator[str]:
        yield f"<RegressionModel {self.function}>"
        yield self.schema() + self._output(lambda side: field(self.prefix + side))
        yield "<LocalTransformations>"
        yield from self.shares()
        yield derived(self.value, self._blend_of(self.estimates.value))
        yield from self._interval()
        yield "</LocalTransformations>"
        predictor = f'<NumericPredictor name="{self.value}" coefficient="1"/>'
        yield f'<RegressionTable intercept="0">{predictor}</RegressionTable></RegressionModel>'

    def _output(self, bound: Callable[[str], str], steps: str = "") -> str:
        def start(role: str, feature: str) -> str:
            name = self.output_name(f"{role}_{self.tree.target}")
            return f'<OutputField name="{name}" {NUMBER} feature="{feature}"'

        bounds = "".join(
            f"{start(side, 'transformedValue')}>{bound(side)}</OutputField>" for side in self.bounds
        )
        return f"<Output>{start('predicted', 'predictedValue')}/>{steps}{bounds}</Output>"

    def _interval(self) -> Iterator[str]:
        p, own, value = self.prefix, self.estimates.value, field(self.value)

        def squared_distance(node: int) -> str:
            return apply("pow", apply("-", constant(own.item(node)), value), constant(2))

        yield derived(
            f"{p}apart", apply("*", constant(INTERVAL_DEVIATIONS**2), self._blend(squared_distance))
        )
        yield derived(f"{p}largest_share", apply("max", ZERO, *map(field, self.ends.values())))
        has_one_path = apply("equal", field(f"{p}largest_share"), ONE)
        for side, bounds in self.bounds.items():
            width = apply("sqrt", apply("+", self._blend_of((bounds - own) ** 2), field(f"{p}apart")))
            bound = apply("-" if side == "lower" else "+", value, width)
            if side == "lower" and bounds[0] >= 0:
                bound = apply("max", bound, apply("min", value, ZERO))
            elif side == "upper" and bounds[0] <= 0:
                bound = apply("min", bound, apply("max", value, ZERO))
            yield derived(p + side, apply("if", has_one_path, self._blend_of(bounds), bound))

    def _blend_of(self, by_node: np.ndarray) -> str:
        return self._blend(lambda node: constant(by_node.item(node)))

    def _blend(self, term: Callable[[int], str]) -> str:
        return apply("sum", *(apply("*", field(share), term(node)) for node, share in self.ends.items()))


def _looked_up(key: str, values: dict[int, float]) -> str:
    rows = "\n".join(
        f"<row><node>{node}</node><bound>{value!r}</bound></row>" for node, value in values.items()
    )
    pair = f'<FieldColumnPair field="{key}" column="node"/>'
    table = f"<InlineTable>{rows}</InlineTable>"
    return f'<MapValues outputColumn="bound" dataType="double">{pair}{table}</MapValues>'
