"""What every format's reader takes (`Source`) and gives (`RawTable`)."""

from .column import RawColumn
from .source import Content, Source, decode, read_content
from .table import RawTable, ReadWarning, make_warning, suggest
