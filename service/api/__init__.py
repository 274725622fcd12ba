"""The HTTP interface: one blueprint for each resource, with its schemas."""

from .problems import MEDIA_TYPE, Rejection, as_document

__all__ = ["MEDIA_TYPE", "Rejection", "as_document"]
