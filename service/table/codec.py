"""A table as chunks of bytes, for storage. Every later release must read what this one writes.

The chunks, joined, are a row of blocks, each of which is its length in 8 bytes and then its content. The
first is a JSON header, with a head for each column. Each column then has two: its values and its codes.

- Codes are unsigned integers of the head's `code_bytes` each.
- Values are doubles, or for a categorical column a JSON list. But if the head has a `grid` of offset and
  scale, they are unsigned gaps of `gap_bytes` each, and a value is (offset + sum of gaps so far) / scale.
- Integers of three bytes are stored as all the low pairs of bytes, and then all the high bytes.

All numbers are little-endian.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import orjson

from ..threads import in_parallel, thread_map, threads_for
from .fixed_point import FixedPoint, to_fixed_point
from .table import Column, Conventions, Table

FORMAT = 1
CHUNK_BYTES = 4 * 2**20

_FEW_VALUES = 2000


def pack(table: Table) -> Iterator[bytes]:
    """The encoding is done at once. Only the cutting into chunks waits until they are asked for."""
    packed = in_parallel(_pack_column, table.columns, table.rows)
    header = {
        "format": FORMAT,
        "rows": table.rows,
        "target": table.target,
        "conventions": asdict(table.conventions),
        "columns": [head for head, _, _ in packed],
    }
    blocks = [orjson.dumps(header)]
    for _, values, codes in packed:
        blocks += [values, codes]
    return _write_blocks(blocks)


def unpack(chunks: Iterable[bytes]) -> Table:
    blocks = _read_blocks(iter(chunks))
    header = orjson.loads(next(blocks).data)
    if header["format"] != FORMAT:
        raise ValueError(f"The table is stored in format {header['format']}, from a later release.")
    packed = ((head, next(blocks), next(blocks)) for head in header["columns"])
    columns = list(thread_map(_unpack_column, packed, threads_for(header["rows"] // 10)))
    stored = header["conventions"].items()
    conventions: dict[str, Any] = {
        key: tuple(value) if type(value) is list else value for key, value in stored
    }
    return Table(columns, header["target"], Conventions(**conventions))


def _pack_column(column: Column) -> tuple[dict[str, Any], Any, Any]:
    """The column's head, and its blocks of values and of codes."""
    head: dict[str, Any] = {"name": column.name, "type": column.type, "distinct": len(column.values)}
    values: bytes | np.ndarray
    if column.type == "categorical":
        values = orjson.dumps(column.values.tolist())
    elif len(column.values) > _FEW_VALUES and (found := to_fixed_point(column.values)):
        fixed_point, integers = found
        gaps = np.diff(integers, prepend=integers[:1])
        head["grid"] = list(fixed_point)
        head["gap_bytes"], values = _pack_integers(gaps, int(gaps.max()))
    else:
        values = column.values.astype("<f8", copy=False)
    head["code_bytes"], codes = _pack_integers(column.codes, len(column.values))
    return head, values, codes


def _unpack_column(packed: tuple[dict[str, Any], np.ndarray, np.ndarray]) -> Column:
    head, values, codes = packed
    return Column(
        head["name"], head["type"], _unpack_values(values, head), _unpack_integers(codes, head["code_bytes"])
    )


def _unpack_values(block: np.ndarray, head: dict[str, Any]) -> np.ndarray:
    if head["type"] == "categorical":
        return np.array(orjson.loads(block.data), object)
    if "grid" not in head:
        return block.view("<f8")
    gaps = _unpack_integers(block, head["gap_bytes"])
    return FixedPoint(*head["grid"]).to_numbers(np.cumsum(gaps, dtype=np.uint32))


def _pack_integers(integers: np.ndarray, largest: int) -> tuple[int, np.ndarray]:
    """The bytes that each takes, and the block. Three in place of four make a large table a fifth smaller."""
    size = max((largest.bit_length() + 7) // 8, 1)
    if size != 3:
        return size, integers.astype(f"<u{size}", copy=False)
    low, high = integers.astype("<u2"), (integers >> 16).astype(np.uint8)
    return size, np.concatenate([low.view(np.uint8), high])


def _unpack_integers(block: np.ndarray, size: int) -> np.ndarray:
    if size != 3:
        return block.view(f"<u{size}")
    low, high = np.split(block, [len(block) // 3 * 2])
    integers = np.left_shift(high, 16, dtype=np.uint32)
    integers |= low.view("<u2")
    return integers


def _write_blocks(blocks: Iterable[Any]) -> Iterator[bytes]:
    pending: list[memoryview] = []
    free = CHUNK_BYTES
    for block in blocks:
        content = memoryview(block).cast("B")
        for part in (memoryview(len(content).to_bytes(8, "little")), content):
            while len(part) > free:
                yield b"".join([*pending, part[:free]])
                part = part[free:]
                pending, free = [], CHUNK_BYTES
            pending.append(part)
            free -= len(part)
    yield b"".join(pending)


def _read_blocks(chunks: Iterator[bytes]) -> Iterator[np.ndarray]:
    rest = memoryview(b"")

    def read(size: int) -> np.ndarray:
        nonlocal rest
        block, filled = np.empty(size, np.uint8), 0
        while filled < size:
            rest = rest or memoryview(next(chunks))
            part, rest = rest[: size - filled], rest[size - filled :]
            block.data[filled : filled + len(part)] = part
            filled += len(part)
        return block

    while True:
        yield read(int.from_bytes(read(8).data, "little"))
