"""Which resource each Idempotency-Key has made."""

from sqlalchemy.orm import Session

from ..errors import Refusal
from .models import IdempotencyKey


def recall(session: Session, key: str, fingerprint: str) -> str | None:
    """The id of what this very request made before."""
    if (known := session.get(IdempotencyKey, key)) is None:
        return None
    if known.fingerprint != fingerprint:
        raise Refusal(
            "idempotency_key_reused",
            "This Idempotency-Key was first sent with another request. Use a new key for each new request.",
            option="Idempotency-Key",
        )
    return known.resource_id


def claim(session: Session, key: str, fingerprint: str) -> IdempotencyKey:
    """Waits for any other transaction that has claimed the key, and raises IntegrityError if it commits."""
    claimed = IdempotencyKey(key=key, fingerprint=fingerprint, resource_id="")
    session.add(claimed)
    session.flush()
    return claimed
