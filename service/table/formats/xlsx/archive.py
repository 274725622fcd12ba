"""Opening a workbook's zip archive."""

import io
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

import python_calamine as calamine


@contextmanager
def open_workbook(data: bytes) -> Iterator[calamine.CalamineWorkbook]:
    """Calamine refuses zip headers that disagree on as little as a timestamp, so it gets a new archive."""
    with tempfile.NamedTemporaryFile(suffix=".xlsx") as copy:
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w") as new:
            for name in dict.fromkeys(old.namelist()):
                with old.open(name) as source, new.open(name, "w", force_zip64=True) as target:
                    shutil.copyfileobj(source, target)
        copy.flush()
        with calamine.CalamineWorkbook.from_path(copy.name) as book:
            yield book
