"""Conditional requests (RFC 9110): the headers in the spec, and the check before a change."""

from typing import Any

from flask import request

from .problems import Rejection


def _header(name: str, description: str) -> dict[str, Any]:
    return {"in": "header", "name": name, "description": description, "schema": {"type": "string"}}


ETAG = {"ETag": {"schema": {"type": "string"}}}
IF_MATCH = _header("If-Match", "Makes the change only if this is still the `ETag`, and else answers 412.")
IF_ABSENT = _header("If-None-Match", "`*` makes it only if it does not exist, and else answers 412.")
IF_CHANGED = _header("If-None-Match", "Answers 304 if this is still the `ETag`.")


def check_preconditions(etag: str | None) -> None:
    """`etag` is that of the resource now, without quotes, or None if there is no such resource."""
    if "If-Match" in request.headers and not (etag and request.if_match.contains(etag)):
        cause = "It has changed, or If-Match is not its ETag" if etag else "It does not exist"
        message = f"{cause}, so nothing was done. Get it again, and decide anew."
        raise Rejection(412, "precondition_failed", message, option="If-Match")
    if etag and request.if_none_match.contains_weak(etag):
        message = "It exists already, so nothing was done. To change it, send its ETag in If-Match."
        raise Rejection(412, "precondition_failed", message, option="If-None-Match")
