"""The endpoints. A view reads its arguments, calls a use case and shapes the answer."""

<<<<<<< ours
from . import aliases, analysis, comparisons, datasets, drift, experiments, health, predictions, runs, trees
=======
from . import (
    aliases,
    analysis,
    comparisons,
    datasets,
    evaluations,
    experiments,
    health,
    predictions,
    runs,
    trees,
)
>>>>>>> theirs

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
