"""The kinds of field that schemas share."""

from collections.abc import Mapping
from typing import Any

from marshmallow import ValidationError, fields, validate

MAX_TAGS = 50


def about(description: str, **more: Any) -> dict[str, Any]:
    """A field's `metadata`."""
    return {"description": description, **more}


class Text(fields.String):
    """A name or an id: short enough to index, and without the NUL that PostgreSQL cannot store."""

    def __init__(self, **options: Any) -> None:
        no_nul = validate.Regexp(r"^[^\x00]*$", error="Must not hold a NUL character.")
        super().__init__(validate=[validate.Length(1, 200), no_nul], **options)


class Whole(fields.Integer):
    """An integer in a JSON body. 2.5 is refused, not cut to 2."""

    def __init__(self, least: int, most: int = 2**31 - 1, **options: Any) -> None:
        super().__init__(strict=True, validate=validate.Range(least, most), **options)


class Number(fields.Float):
    """A number that is answered as it was sent: 2 stays 2."""

    def _deserialize(self, value: Any, *arguments: Any, **options: Any) -> float:
        number = super()._deserialize(value, *arguments, **options)
        return value if isinstance(value, int) else number


class Time(fields.Raw):
    """In an answer. The JSON writer turns it into RFC 3339."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=True, metadata={"type": "string", "format": "date-time"}, **options)


class Tags(fields.Field):
    _as_list = fields.List(Text(), validate=validate.Length(max=MAX_TAGS))
    _as_object = fields.Dict(Text(), Text(), validate=validate.Length(max=MAX_TAGS))

    def __init__(self, **options: Any) -> None:
        text = {"type": "string", "minLength": 1, "maxLength": 200}
        forms = [{"type": "array", "items": text}, {"type": "object", "additionalProperties": text}]
        metadata = about(
            'Strings, as ["baseline"] or as {"team": "risk"}.', oneOf=forms, examples=[["baseline"]]
        )
        super().__init__(metadata=metadata, **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if not isinstance(value, list | Mapping):
            raise ValidationError('Must be a list of strings, such as ["baseline"], or an object of strings.')
        return (self._as_list if isinstance(value, list) else self._as_object).deserialize(value)


class CommaList(fields.List):
    """A query parameter that is repeated, or lists its values with commas."""

    def _deserialize(self, value: Any, *arguments: Any, **options: Any) -> list[Any]:
        items = [item.strip() for text in value for item in text.split(",")]
        return super()._deserialize(list(filter(None, items)), *arguments, **options)
