"""What many resources share: labels, lists, conditions, headers and errors."""

from datetime import UTC, datetime

from marshmallow import Schema, fields, validate

from .fields import MAX_TAGS, CommaList, Tags, Text, Time, about


class LabelsSchema(Schema):
    """The body of a PATCH, and part of a POST's."""

    name = Text(allow_none=True)
    tags = Tags()


class LabelsQuery(Schema):
    """For a POST whose body is a file."""

    name = Text()
    tags = CommaList(Text(), validate=validate.Length(max=MAX_TAGS))


class ResourceSchema(Schema):
    id = fields.String(required=True)
    created_at = Time()


class NamedSchema(ResourceSchema):
    name = fields.String(required=True, allow_none=True)
    tags = Tags(required=True)


class CascadeQuery(Schema):
    cascade = fields.Boolean(load_default=False, metadata=about("Also delete whatever depends on it."))


class PageQuery(Schema):
    limit = fields.Integer(load_default=50, validate=validate.Range(1, 1000))
    cursor = fields.String(metadata=about("Comes with the link in `next`."))


def _time_bound(description: str) -> fields.Field:
    return fields.AwareDateTime(
        default_timezone=UTC,
        validate=validate.Range(datetime(1900, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)),
        error_messages={
            "invalid": "Must be like 2025-03-01 or 2025-03-01T09:30:00Z. In a URL, write + as %2B."
        },
        metadata=about(f"{description} A date, or a time, which is in UTC unless it has an offset."),
    )


class AgeQuery(Schema):
    created_before = _time_bound("Only what is older than this.")
    created_after = _time_bound("Only what is newer than this.")


class NamedPageQuery(AgeQuery, PageQuery):
    name = Text()
    tag = fields.List(
        fields.String(),
        validate=validate.Length(max=10),
        metadata=about("A tag, a key or `key:value`. When repeated, all must be there."),
    )


def page_of(item: type[Schema]) -> type[Schema]:
    """The schema of a list of `item`."""
    content: dict[str, fields.Field] = {
        "items": fields.List(fields.Nested(item), required=True),
        "next": fields.String(required=True, allow_none=True, metadata=about("The next page's URL.")),
    }
    return type(f"{item.__name__.removesuffix('Schema')}Page", (Schema,), content)


class ConditionSchema(Schema):
    """What a branch asks of an attribute."""

    op = fields.String(required=True, validate=validate.OneOf(["in", "<=", ">"]))
    values = fields.List(fields.String(), metadata=about("With `in`."))
    value = fields.Raw(metadata=about("With `<=` and `>`: a number or a date.", type=["number", "string"]))
    missing = fields.Boolean(metadata=about("Whether rows without the value take this branch alone."))


class WaitHeaders(Schema):
    prefer = fields.String(
        data_key="Prefer",
        metadata=about("`wait=N` holds the answer until the work ends or N seconds pass.", example="wait=30"),
    )


class CreateHeaders(Schema):
    idempotency_key = fields.String(
        data_key="Idempotency-Key",
        metadata=about(
            "Within a day, the same request with the same key answers with what the first one made."
        ),
    )


class JobHeaders(WaitHeaders, CreateHeaders):
    """For a POST that starts a job."""


class ProblemSchema(Schema):
    type = fields.String(required=True)
    title = fields.String(required=True)
    status = fields.Integer(required=True)
    detail = fields.String(required=True, metadata=about("The cause and the fix."))
    code = fields.String(required=True, metadata=about("Stable, for programs to test."))
    request_id = fields.String()
    line = fields.Integer()
    column = fields.String()
    option = fields.String()


class HealthSchema(Schema):
    status = fields.String(required=True)
