"""Moving an alias to a challenger only if an evaluation finds it better than the champion."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .connection import Document, segment
from .display import Block
from .errors import GaintreeError
from .resources.jobs import Evaluation
from .resources.reports import Report
from .rows.bodies import Rows

if TYPE_CHECKING:
    from .client import Client

_SUMMARIES = {
    "first": "@{alias} is new, and names tree {challenger_id}.",
    "better": "@{alias} has moved to tree {challenger_id}, which is clearly better.",
    "worse": "@{alias} stays, since the challenger is clearly worse.",
    "equivalent": "@{alias} stays, since the challenger is no different in practice.",
    "undecided": "@{alias} stays, since these rows do not show that the challenger is better.",
    "training_rows": "@{alias} stays, since one of the trees was trained on these rows. Use other rows.",
    "alias_moved": "@{alias} was moved by someone else in the meantime, and stays where they put it.",
}
_REASON_FOR_VERDICT = {"a_better": "worse", "b_better": "better"}


@dataclass(frozen=True, repr=False)
class Promotion(Report):
    """What came of a challenge. It is true if the challenger was promoted."""

    alias: str
    champion_id: str | None
    challenger_id: str
    reason: str
    """`first` or `better`; or else `worse`, `equivalent`, `undecided`, `training_rows` or `alias_moved`."""
    evaluation: Evaluation

    @property
    def promoted(self) -> bool:
        return self.reason in ("first", "better")

    @property
    def summary(self) -> str:
        return _SUMMARIES[self.reason].format(alias=self.alias, challenger_id=self.challenger_id)

    @property
    def document(self) -> Document:
        names = ["promoted", "reason", "summary", "alias", "champion_id", "challenger_id"]
        return {name: getattr(self, name) for name in names} | {"evaluation": self.evaluation.document}

    def __bool__(self) -> bool:
        return self.promoted

    def _blocks(self) -> list[Block]:
        roles = f"The champion is {self.champion_id}, and the challenger is {self.challenger_id}."
        return [*([roles] if self.champion_id else []), *self.evaluation._blocks(), self.summary]


def promote(client: "Client", challenger: str, alias: str, rows: Rows, options: dict[str, Any]) -> Promotion:
    path = f"aliases/{segment(alias)}"
    champion_id, precondition = _read_champion(client, path)
    evaluation = client.evaluate([champion_id, challenger] if champion_id else [challenger], rows, **options)
    challenger_id = evaluation["tree_ids"][-1]
    reason = _judge(evaluation)
    if reason in ("first", "better") and not _move(client, path, challenger_id, precondition):
        reason = "alias_moved"
    return Promotion(alias, champion_id, challenger_id, reason, evaluation)


def _read_champion(client: "Client", path: str) -> tuple[str | None, dict[str, str]]:
    """The alias's tree, and the header under which a move succeeds only if the alias has not moved since."""
    try:
        answer = client.connection.request("GET", path)
    except GaintreeError as error:
        if error.status != 404:
            raise
        return None, {"If-None-Match": "*"}
    # A proxy that compresses answers marks their ETags as weak, and If-Match takes only strong ones.
    return answer.json()["tree_id"], {"If-Match": answer.headers["ETag"].removeprefix("W/")}


def _judge(evaluation: Evaluation) -> str:
    if not evaluation.pairs:
        return "first"
    verdict: str = evaluation.pairs[0]["verdict"]
    # A tree that has seen the rows has a head start, so only its defeat can be believed.
    champion, challenger = evaluation.results
    favoured = challenger if verdict == "b_better" else champion
    if any(note["code"] == "training_rows" for note in favoured["warnings"]):
        return "training_rows"
    return _REASON_FOR_VERDICT.get(verdict, verdict)


def _move(client: "Client", path: str, tree_id: str, precondition: dict[str, str]) -> bool:
    try:
        client.connection.request("PUT", path, document={"tree_id": tree_id}, headers=precondition)
    except GaintreeError as error:
        if error.status != 412:
            raise
        # If the answer to a move was lost, the retry finds the alias changed by that very move.
        return _read_champion(client, path)[0] == tree_id
    return True
