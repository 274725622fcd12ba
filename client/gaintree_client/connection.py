"""Requests to the service: retries, pages, and problem documents as exceptions."""

import json
import os
import random
import time
import uuid
import weakref
from collections.abc import Iterator, Mapping
from typing import IO, Any
from urllib.parse import quote

import httpx

from .errors import GaintreeError
from .progress import Progress

Document = dict[str, Any]

_RETRIED_STATUSES = (429, 502, 503, 504)
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 2.0
_FIRST_CONTACT_SECONDS = 3.0
"""How long to try an address that has never answered, since it is more often wrong than restarting."""
_TIMEOUT = httpx.Timeout(900, connect=10)
CHUNK_BYTES = 1 << 20


def segment(name: str) -> str:
    """A name or an id as one part of a path. Servers decode %2F, so a slash cannot be escaped."""
    if name in ("", ".", "..") or "/" in name:
        raise GaintreeError("invalid_name", f"{name!r} cannot be an id or the name of an alias.")
    return quote(name, safe="@")


class Connection:
    """Paths start below /v1/."""

    def __init__(self, url: str, key: str | None, retry_seconds: float, progress: bool | None) -> None:
        address = _parse_address(url)
        self.url = str(address.copy_with(userinfo=b"")).rstrip("/")
        self.retry_seconds = retry_seconds
        self.progress = progress
        self._has_connected = False
        key = os.environ.get("GAINTREE_KEY") if key is None else key
        headers = _authorization(key or address.password)
        self._http = httpx.Client(base_url=f"{self.url}/v1/", headers=headers, timeout=_TIMEOUT)
        weakref.finalize(self, self._http.close)  # few notebooks close their client

    def close(self) -> None:
        self._http.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds no key, so the process that loads it takes its own GAINTREE_KEY."""
        return Connection, (self.url, None, self.retry_seconds, self.progress)

    def get(self, path: str, **query: Any) -> Document:
        return self.request("GET", path, query).json()

    def items(self, path: str, **query: Any) -> Iterator[Document]:
        """Every item of a list. A page is fetched when its first item is asked for."""
        page = self.get(path, **query)
        yield from page["items"]
        while page["next"]:
            # Behind a proxy the link may name another host, which must not be sent the key.
            page = self.get(path, **query, cursor=httpx.URL(page["next"]).params["cursor"])
            yield from page["items"]

    def request(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        *,
        document: Any = None,
        file: IO[bytes] | None = None,
        headers: Mapping[str, str] | None = None,
        retry: bool = True,
    ) -> httpx.Response:
        """The answer, or a GaintreeError. The body is a JSON `document`, or a `file` that can be rewound."""
        sent_headers = dict(headers or {})
        if method == "POST":
            sent_headers["Idempotency-Key"] = str(uuid.uuid4())
        if document is not None:
            sent_headers["Content-Type"] = "application/json"
        if file is not None:
            sent_headers["Content-Length"] = str(file.seek(0, os.SEEK_END))
        content = None if document is None else json.dumps(_plain(document)).encode()
        parameters = {name: _plain(value) for name, value in (query or {}).items() if value is not None}

        first_failure, pause, may_have_arrived = None, _FIRST_PAUSE_SECONDS, False
        with Progress(self.progress) as progress:
            while True:
                body = content if file is None else _chunks(file, progress)
                try:
                    answer = self._http.request(
                        method, path, params=parameters, content=body, headers=sent_headers
                    )
                except httpx.TransportError as error:
                    may_have_arrived |= not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                    self._has_connected |= may_have_arrived
                    failure, asked_pause = self._unreachable(error), 0.0
                else:
                    self._has_connected = True
                    is_deleted = method == "DELETE" and answer.status_code == 404 and may_have_arrived
                    is_web_page = answer.headers.get("Content-Type", "").startswith("text/html")
                    if (answer.is_success and not is_web_page) or is_deleted:
                        return answer
                    failure, asked_pause = self._refusal(answer), _retry_after(answer)
                    if answer.status_code not in _RETRIED_STATUSES:
                        raise failure
                first_failure = first_failure or time.monotonic()
                if not retry or time.monotonic() - first_failure + asked_pause >= self._patience():
                    raise failure
                progress.update("Waiting for the service")
                time.sleep(asked_pause + pause * random.uniform(0.5, 1))
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _patience(self) -> float:
        return self.retry_seconds if self._has_connected else min(self.retry_seconds, _FIRST_CONTACT_SECONDS)

    def _unreachable(self, error: httpx.TransportError) -> GaintreeError:
        cause = str(error).rstrip(".") or type(error).__name__
        advice = "Check that `gaintree serve` is running, and that this is its address."
        return GaintreeError("unreachable", f"No answer from {self.url}: {cause}. {advice}")

    def _refusal(self, answer: httpx.Response) -> GaintreeError:
        if answer.headers.get("Content-Type", "").startswith("application/problem+json"):
            problem = answer.json()
            return GaintreeError(problem["code"], problem["detail"], problem)
        detail = (
            f"{self.url} answered {answer.status_code} {answer.reason_phrase}, and not as Gaintree would. "
            "Check the address, and any proxy on the way."
        )
        return GaintreeError("unexpected_answer", detail, {"status": answer.status_code})


def _parse_address(url: str) -> httpx.URL:
    """The message leaves the text out, since it may be a key in the wrong place."""
    refusal = GaintreeError("invalid_url", "The address must be a URL such as http://127.0.0.1:8000.")
    try:
        address = httpx.URL(url.strip())
    except httpx.InvalidURL:
        raise refusal from None
    if address.scheme not in ("http", "https") or not address.host:
        raise refusal
    return address.copy_with(path=address.path.rstrip("/").removesuffix("/v1"), query=None, fragment=None)


def _authorization(key: str | None) -> dict[bytes, bytes]:
    """A bad key is refused here, because the HTTP library's own error would quote it."""
    if not (key := (key or "").strip()):
        return {}
    if not key.isprintable():
        raise GaintreeError("invalid_key", "The key holds a line break or another control character.")
    return {b"Authorization": f"Bearer {key}".encode()}


def _retry_after(answer: httpx.Response) -> float:
    seconds = answer.headers.get("Retry-After", "")
    return int(seconds) if seconds.isdecimal() else 0


def _chunks(file: IO[bytes], progress: Progress) -> Iterator[bytes]:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    while chunk := file.read(CHUNK_BYTES):
        yield chunk
        progress.update("Sending", file.tell() / size)


def _plain(value: Any) -> Any:
    """The value in JSON's types. Options often come from a frame, as NumPy's numbers or an index of names."""
    if hasattr(type(value), "items"):  # a mapping, or a pandas series such as a weight for each class
        return {_plain(key): _plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple | set | range):
        return [_plain(item) for item in value]
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return getattr(value, "id", value)  # a dataset or a tree stands for its id
