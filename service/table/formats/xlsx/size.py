"""Measuring a workbook before it is parsed. The parser would spend the memory first, or abort the process."""

import io
import re
import zipfile
from collections.abc import Iterator

import numpy as np

from .... import memory
from ...footprint import OBJECT_BYTES, charge_cells
from ...options import Limits

_BLOCK_BYTES = 2**22
_PLACED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_UNPLACED_CELL = re.compile(rb"<(?:\w+:)?c(?:\s(?![^<>]*\br\s*=)|/?>)")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\sr\s*=\s*["'](\d+))?""")
_SHARED_CELL = re.compile(rb"""\st\s*=\s*["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_SHARED_END = re.compile(rb"[/:]si>|si\s*/>")


def check_size(data: bytes, limits: Limits) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_bytes(unpacked)
        memory.charge(unpacked)
        if not any(name.lower().endswith("workbook.xml") for name in archive.namelist()):
            raise ValueError("another kind of archive")
        shared = _measure_shared_strings(archive)
        for member in archive.infolist():
            rows = columns = text_bytes = 0
            for block in _read_blocks(archive, member):
                last_row, last_column = _find_extent(block, rows)
                rows, columns = max(rows, last_row), max(columns, last_column)
                uses = np.array(list(map(int, _SHARED_CELL.findall(block))), int)
                text_bytes += int(shared.take(uses, mode="clip").sum())
                limits.check_shape(rows, columns)
                limits.check_bytes(text_bytes)
            charge_cells(rows, columns, OBJECT_BYTES)
            memory.charge(3 * text_bytes)


def _read_blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Blocks that end between tags. Reading a member to its end also proves its stated size."""
    rest = b""
    with archive.open(member) as content:
        while block := content.read(_BLOCK_BYTES):
            cut = block.rfind(b"</") if b"</" in block else len(block)
            yield rest + block[:cut]
            rest = block[cut:]
    yield rest


def _measure_shared_strings(archive: zipfile.ZipFile) -> np.ndarray:
    """Each is stored once, and copied into every cell that uses it."""
    lengths = [0]
    for member in archive.infolist():
        if member.filename.lower().endswith("sharedstrings.xml"):
            for block in _read_blocks(archive, member):
                first, *others = map(len, _SHARED_END.split(block))
                lengths[-1] += first
                lengths += others
    return np.array(lengths)


def _find_extent(block: bytes, rows_before: int) -> tuple[int, int]:
    """The last row and column that hold a value. The parser makes room for every cell up to there."""
    rows = columns = 0
    if cells := _PLACED_CELL.findall(block):
        letters, numbers = zip(*cells, strict=True)
        rows, columns = max(map(int, set(numbers))), max(map(_column_number, set(letters)))
    if _UNPLACED_CELL.search(block):  # such a cell follows the one before it
        parts = _ROW.split(block)
        stated = parts[1::2]
        rows = max(rows, rows_before, *map(int, filter(None, stated))) + stated.count(None)
        columns += max(len(_UNPLACED_CELL.findall(row)) for row in parts[::2])
    return rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[:8][::-1]))
