"""The tables."""

from typing import Any

from .base import Base, Named, Resource, Tag, UtcTime, new_id, now
from .datasets import Chunk, Dataset, DatasetTag
from .operations import Heartbeat, IdempotencyKey
from .runs import (
    ACTIVE,
    FINAL,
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
    Experiment: ExperimentTag,
    Import: ImportTag,
    Run: RunTag,
}
