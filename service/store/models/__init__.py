"""The tables."""

from typing import Any

from .base import Base, Named, Resource, Tag, UtcTime, new_id, now
from .datasets import Chunk, Dataset, DatasetTag
from .evaluations import Evaluation, EvaluationTag, EvaluationTree
from .jobs import ACTIVE, FINAL, Job
from .operations import Heartbeat, IdempotencyKey
from .runs import (
    SCORES,
    Experiment,
    ExperimentTag,
    Run,
    RunCurves,
    RunMetrics,
    RunTag,
    SortKey,
)
from .trees import Alias, AliasMove, Import, ImportTag, StoredTree

TAGS: dict[type[Named], Any] = {
    Dataset: DatasetTag,
    Evaluation: EvaluationTag,
    Experiment: ExperimentTag,
    Import: ImportTag,
    Run: RunTag,
}
