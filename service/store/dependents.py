"""What a deletion would take along, for the refusal that asks for `cascade`.

Each effect is a phrase, which is empty if there is nothing of its kind.
"""

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from .models import ACTIVE, Alias, Run, StoredTree
from .queries import Conflict

_ALIASES_NAMED = 20


def require_cascade(*effects: str) -> None:
    """Refuses a deletion that would have any of these effects."""
    if any(effects):
        listed = ", and ".join(filter(None, effects))
        message = f"Other things depend on this. To go ahead, add cascade=true, which will {listed}."
        raise Conflict("has_dependents", message, option="cascade")


def deleted_runs(session: Session, runs: ColumnElement[bool]) -> str:
    count = _count(session, runs)
    if count > 1:
        return f"delete {count:,} runs with their trees"
    return "delete 1 run with its tree" if count else ""


def cancelled_runs(session: Session, runs: ColumnElement[bool]) -> str:
    count = _count(session, runs & Run.status.in_(ACTIVE))
    if count > 1:
        return f"cancel {count:,} runs that still need the rows"
    return "cancel 1 run that still needs the rows" if count else ""


def deleted_aliases(session: Session, which: ColumnElement[bool]) -> str:
    """Those of these trees or runs. Programs call a tree by its alias, so each is named."""
    theirs = select(Alias.name).join(StoredTree).outerjoin(Run).where(which)
    names = [f"@{name}" for name in session.scalars(theirs.order_by(Alias.name))]
    if len(names) <= 1:
        return f"delete the alias {names[0]}" if names else ""
    listed, others = ", ".join(names[:_ALIASES_NAMED]), len(names) - _ALIASES_NAMED
    return f"delete the aliases {listed}" + (f" and {others:,} more" if others > 0 else "")


def _count(session: Session, runs: ColumnElement[bool]) -> int:
    return session.scalar(select(func.count()).where(runs)) or 0
