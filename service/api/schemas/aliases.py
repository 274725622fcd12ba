"""Aliases and their history."""

from marshmallow import Schema, fields

from .common import AgeQuery, PageQuery
from .fields import Text, Time, about


class AliasTargetSchema(Schema):
    tree_id = Text(required=True, metadata=about("An id, or `@other` for the tree that it names now."))


class AliasSchema(Schema):
    name = fields.String(required=True)
    tree_id = fields.String(required=True)
    updated_at = Time()


class AliasMoveSchema(Schema):
    tree_id = fields.String(required=True, metadata=about("The tree may have been deleted since."))
    moved_at = Time()
    rollback = fields.Boolean(required=True, attribute="is_rollback")


class AliasesQuery(AgeQuery, PageQuery):
    """An alias is as old as its latest move."""

    tree_id = Text()
