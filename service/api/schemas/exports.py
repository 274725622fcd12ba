"""The query of a tree's export."""

from marshmallow import fields, validate

from ...export import FORMATS
from .fields import Text, about
from .trees import DepthQuery


class ExportQuery(DepthQuery):
    format = fields.String(load_default="text", validate=validate.OneOf(list(FORMATS)))
    table = Text(metadata=about("For `sql`: the table, or schema.table, to read. `input` unless told."))
    keep = fields.List(Text(), metadata=about("For `sql`: a column to select too, such as an id."))
    probabilities = fields.Boolean(
        metadata=about("For `sql`: add a column `probability_<class>` for each class.")
    )
    interval = fields.Boolean(metadata=about("For `sql` of a regression tree: add `lower` and `upper`."))
    class_ = Text(
        data_key="class",
        metadata=about(
            "For `rules`: only the rules that find this class, best first, with precision and lift."
        ),
    )
