"""A table as chunks of bytes, for storage. Every later release must read what this one writes.

The chunks, joined, are a row of blocks. Each block is its length in 8 bytes, its content, and zeros up to a
multiple of 8. All numbers are little-endian. The first block is a JSON header. Then each column has two:
its values (doubles, or a JSON list of strings) and its codes (in the narrowest unsigned type).
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

import numpy as np
import orjson

from .table import Column, Conventions, Table

FORMAT = 1
CHUNK_BYTES = 4 * 2**20


def content_of(column: Column) -> tuple[memoryview, memoryview]:
    """The bytes of a column's values, and of its codes."""
    categorical = column.type == "categorical"
    values = orjson.dumps(column.values.tolist()) if categorical else column.values.astype("<f8", copy=False)
    codes = column.codes.astype(_code_type(len(column.values)), copy=False)
    return memoryview(values).cast("B"), codes.data.cast("B")  # type: ignore[arg-type]


def pack(table: Table) -> Iterator[bytes]:
    pending: list[bytes | memoryview] = []
    room = CHUNK_BYTES
    for block in _write_blocks(table):
        for part in (len(block).to_bytes(8, "little"), block, bytes(-len(block) % 8)):
            while len(part) > room:
                yield b"".join([*pending, part[:room]])
                pending, part, room = [], part[room:], CHUNK_BYTES
            pending.append(part)
            room -= len(part)
    yield b"".join(pending)


def unpack(chunks: Iterable[bytes]) -> Table:
    blocks = _read_blocks(iter(chunks))
    header = orjson.loads(next(blocks).data)
    if header["format"] != FORMAT:
        raise ValueError(f"The table is stored in format {header['format']}, from a later release.")
    columns = []
    for name, type in header["columns"]:
        block = next(blocks)
        values = np.array(orjson.loads(block.data), object) if type == "categorical" else block.view("<f8")
        columns.append(Column(name, type, values, next(blocks).view(_code_type(len(values)))))
    conventions = header["conventions"] | {"missing": tuple(header["conventions"]["missing"])}
    return Table(columns, header["target"], Conventions(**conventions))


def _code_type(distinct: int) -> np.dtype:
    return np.min_scalar_type(distinct).newbyteorder("<")


def _write_blocks(table: Table) -> Iterator[memoryview]:
    header = {
        "format": FORMAT,
        "target": table.target,
        "conventions": asdict(table.conventions),
        "columns": [(column.name, column.type) for column in table.columns],
    }
    yield memoryview(orjson.dumps(header))
    for column in table.columns:
        yield from content_of(column)


def _read_blocks(chunks: Iterator[bytes]) -> Iterator[np.ndarray]:
    rest = memoryview(b"")

    def read(size: int) -> np.ndarray:
        nonlocal rest
        block = np.empty(size, np.uint8)
        filled = 0
        while filled < size:
            rest = rest or memoryview(next(chunks))
            part, rest = rest[: size - filled], rest[size - filled :]
            block.data[filled : filled + len(part)] = part
            filled += len(part)
        return block

    while True:
        size = int.from_bytes(read(8).data, "little")
        yield read(size + -size % 8)[:size]
