"""The pages of work that a worker does: runs, experiments with their comparisons, and evaluations."""

from . import comparisons, evaluations, experiments, new_evaluation, runs
