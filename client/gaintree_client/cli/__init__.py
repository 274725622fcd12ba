"""`gaintreectl`: the client from a shell."""

from .main import main

__all__ = ["main"]
