"""The endpoints. A view reads its arguments, calls a use case and shapes the answer."""

from . import (
    aliases,
    analysis,
    comparisons,
    datasets,
    drift,
    evaluations,
    experiments,
    health,
    predictions,
    runs,
    trees,
)

BLUEPRINTS = [
    runs.criteria_blueprint,
    datasets.blueprint,
    runs.blueprint,
    trees.blueprint,
    predictions.blueprint,
    drift.blueprint,
    analysis.gains_blueprint,
    trees.exports_blueprint,
    aliases.blueprint,
    analysis.diff_blueprint,
    experiments.blueprint,
    comparisons.blueprint,
    evaluations.blueprint,
    analysis.bias_blueprint,
    health.blueprint,
]
"""Each is a section of the spec, in this order."""
