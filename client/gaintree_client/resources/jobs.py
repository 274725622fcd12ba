"""Runs, experiments and evaluations: the work that the service queues, and the client waits for."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ..connection import Document
from ..display import Block, Table, show_interval
from ..errors import GaintreeError, warn_of
from ..progress import Progress
from .base import Named, id_of
from .reports import Comparison, Report
from .trees import Tree

if TYPE_CHECKING:
    from ..client import Client

_WAIT_SECONDS, _WAIT_SECONDS_WITH_BAR = 20, 1
_LEAST_SECONDS_BETWEEN_ASKS = 0.25
"""A busy server answers at once instead of waiting."""
_SHOWN_METRICS = ("accuracy", "roc_auc", "log_loss", "r2", "rmse", "mae", "coverage")


class Job(Named):
    activity: ClassVar[str]
    status: str
    progress: float

    @classmethod
    def _start(cls, client: "Client", request: Document, seconds: float = 0) -> Self:
        headers = {"Prefer": f"wait={seconds}"}
        answer = client.connection.request("POST", cls.collection, document=request, headers=headers)
        return cls(client, answer.json())

    @classmethod
    def _perform(cls, client: "Client", request: Document) -> Self:
        """The caller never sees a job that is interrupted, so it is cancelled."""
        job = cls._start(client, request, _WAIT_SECONDS_WITH_BAR)
        try:
            return job.wait()
        except KeyboardInterrupt:
            with suppress(GaintreeError):
                job._connection.request("POST", f"{job._path}/cancel", retry=False)
            raise

    @property
    def has_ended(self) -> bool:
        return self.status not in ("queued", "running")

    def wait(self, timeout: float | None = None) -> Self:
        """Returns once it has succeeded. If it fails or is cancelled, that is a GaintreeError.

        After `timeout` seconds this raises TimeoutError, and the job goes on.
        """
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        with Progress(self._connection.progress) as progress:
            seconds = _WAIT_SECONDS_WITH_BAR if progress.is_shown else _WAIT_SECONDS
            while not self.has_ended:
                progress.update("Queued" if self.status == "queued" else self.activity, self.progress)
                asked_at = time.monotonic()
                headers = {"Prefer": f"wait={min(seconds, max(deadline - asked_at, 0)):.3f}"}
                if self._take(self._connection.request("GET", self._path, headers=headers).json()).has_ended:
                    break
                if time.monotonic() >= deadline:
                    raise TimeoutError(f"{self._title} is still {self.status} after {timeout} s.")
                time.sleep(max(asked_at + _LEAST_SECONDS_BETWEEN_ASKS - time.monotonic(), 0))
        if self.status != "succeeded":
            raise self._failure()
        warn_of(self.document.get("warnings") or ())
        return self

    def cancel(self) -> Self:
        """One that has ended stays as it is."""
        return self._take(self._connection.request("POST", f"{self._path}/cancel").json())

    @property
    def _title(self) -> str:
        return f"{type(self).__name__} {self.id}"

    def _failure(self) -> GaintreeError:
        if error := self.document.get("error"):
            return GaintreeError(error["code"], error["message"], error)
        return GaintreeError(self.status, f"{self._title} ended as {self.status}.")

    def __repr__(self) -> str:
        return f"<{self._title}: {self.status}>"


class Run(Job):
    """Builds one tree from a dataset, and validates that choice."""

    collection = "runs"
    activity = "Building"
    dataset_id: str
    tree_id: str | None
    criterion: str
    metrics: Document | None

    @property
    def tree(self) -> Tree:
        """Waits for it if need be."""
        if self.status != "succeeded":
            self.wait()
        fields = {"id": self.tree_id, "run_id": self.id, "dataset_id": self.dataset_id}
        tree = Tree(self._client, fields, is_whole=False)
        if self._is_whole:
            tree.run = self
        return tree

    def curves(self, class_: Any = None) -> Document:
        """ROC, precision-recall, lift and calibration for one class, from held-out rows."""
        return self._connection.get(f"{self._path}/curves", **{"class": class_})


class Experiment(Job):
    """A run for each dataset, criterion and point of a grid."""

    collection = "experiments"
    activity = "Comparing"
    run_ids: list[str]

    def comparison(self, metric: str | None = None, rope: float | None = None) -> Comparison:
        """Waits for the runs if need be."""
        if not self.has_ended:
            self.wait()
        return Comparison(self._connection.get(f"{self._path}/comparison", metric=metric, rope=rope))

    def _failure(self) -> GaintreeError:
        """An experiment fails only if all its runs do, so any one of them has the reason."""
        failed = next(self._client.runs(experiment_id=self.id, status="failed", limit=1), None)
        return failed._failure() if failed and self.status == "failed" else super()._failure()


class Evaluation(Report, Job):
    """Stored trees, scored and compared on labelled rows."""

    collection = "evaluations"
    activity = "Evaluating"
    metric: str
    summary: str
    results: list[Document]
    pairs: list[Document]

    def curves(self, tree: Tree | str | None = None, class_: Any = None) -> Document:
        """One tree's curves for one class. By default the first tree's."""
        query = {"tree_id": tree and id_of(tree), "class": class_}
        return self._connection.get(f"{self._path}/curves", **query)

    def _blocks(self) -> list[Block]:
        if self.status != "succeeded":
            return [f"{self._title}: {self.status}"]
        figures = self.results[0]["metrics"]
        metrics = [self.metric, *(name for name in _SHOWN_METRICS if name in figures and name != self.metric)]
        results = [
            [
                each["tree_id"],
                *(each["metrics"][name] for name in metrics),
                ", ".join(each["drift"]["drifted"]),
            ]
            for each in self.results
        ]
        blocks: list[Block] = [Table(["tree", *metrics, "drifted"], results)]
        if pairs := [
            [pair["a"], pair["b"], pair["difference"], show_interval(pair["interval"]), pair["verdict"]]
            for pair in self.pairs
        ]:
            blocks.append(Table(["a", "b", "a - b", "95% interval", "verdict"], pairs))
        return [*blocks, self.summary]
