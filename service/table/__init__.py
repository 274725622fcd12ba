"""From bytes to a typed, encoded, immutable table.

The modules here hold the encoded table and its storage form. A file gets there through the subpackages:

- `formats` has one reader for each file format. Each gives a `raw` table, whose types are not decided yet.
- `infer` decides each column's type, and parses its numbers or dates.
- `read` runs those steps, for an upload or for new rows to predict. `read/new_cells.py` states what
  a new cell means to a tree.
- `version` makes a table from another one, with new rows or other types.
- `cells` has the rules for what one cell means, which all the others share.
"""

from .cells import (
    ALWAYS_MISSING,
    LATEST,
    UNSEEN,
    float32_bound,
    format_date,
    match_names,
    parse_date,
    respell,
)
from .codec import pack, unpack
from .formats import FORMATS, format_of
from .formats.csv.prescan import warm_up
from .options import Limits, ReadOptions
from .profile import describe, fingerprint
from .read.conform import conform
from .read.rows import read_present, read_rows
from .read.upload import Upload, read_table
from .read.warnings import is_id
from .table import Attribute, Column, Conventions, Table, Task
from .version import Changes, make_version
from .write import table_as_csv, table_as_parquet, table_as_records, write_csv
