"""How good a tree is: folds, metrics, comparisons, evaluations, drift, and how trees and criteria differ."""

from .bias import probe_bias
from .comparison.document import compare
from .comparison.runs import ComparedRun, DatasetSummary
from .comparison.scores import FoldScores, check_rope
from .comparison.tables import SHEETS, tabulate
from .diff import find_disagreement, find_partings
from .drift.attributes import CHANGES
from .drift.measure import drift_bytes, measure_drift
from .drift.profile import profile_training
from .drift.profile_check import check_training_profile
from .evaluation.checks import check_evaluation
from .evaluation.trees import EvaluatedTree, EvaluationResult, evaluate_trees
from .metrics import METRICS, TASK_METRICS
from .tasks import draw_curves, new_curves
from .training_data import TrainingData
from .validation.cross_validation import validate
from .validation.external import evaluate_tree
from .validation.settings import MAX_FOLDS, Validation, check_validation
from .warnings import find_warnings
