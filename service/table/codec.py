"""A table as chunks of bytes, for storage. Every later release must read what this one writes.

The chunks, joined, are a row of blocks, each of which is its length in 8 bytes and then its content. The
first is a JSON header, with a head for each column. Each column then has two: its values and its codes.

- Codes are unsigned integers of the head's `code_bytes` each.
- Values are doubles, or for a categorical column a JSON list. But if the head has a `grid` of first step
  and scale, they are unsigned gaps of `gap_bytes` each, and a value is (first + sum of gaps so far) / scale.

All numbers are little-endian.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import orjson

from .steps import Grid, find_steps
from .table import Column, Conventions, Table
from .threads import in_parallel

FORMAT = 1
CHUNK_BYTES = 4 * 2**20

_FEW_VALUES = 2000


def pack(table: Table) -> Iterator[bytes]:
    """The encoding is done at once. Only the cutting into chunks waits until they are asked for."""
    room = np.empty((len(table.columns), 3 * table.rows), np.uint8)  # in huge pages, and only if it is used
    packed = in_parallel(lambda pair: _pack_column(*pair), zip(table.columns, room, strict=True), table.rows)
    header = {
        "format": FORMAT,
        "rows": table.rows,
        "target": table.target,
        "conventions": asdict(table.conventions),
        "columns": [head for head, _, _ in packed],
    }
    return _cut([orjson.dumps(header), *(block for _, *blocks in packed for block in blocks)])


def unpack(chunks: Iterable[bytes]) -> Table:
    blocks = _read_blocks(iter(chunks))
    header = orjson.loads(next(blocks).data)
    if header["format"] != FORMAT:
        raise ValueError(f"The table is stored in format {header['format']}, from a later release.")
    heads = header["columns"]
    codes = _allocate([(header["rows"], np.min_scalar_type(head["distinct"])) for head in heads])
    numbers = _allocate(
        [(head["distinct"] * (head["type"] != "categorical"), np.dtype(float)) for head in heads]
    )
    columns = []
    for head, its_numbers, its_codes in zip(heads, numbers, codes, strict=True):
        values = _unpack_values(next(blocks), head, its_numbers)
        _unpack_integers(next(blocks), head["code_bytes"], its_codes)
        columns.append(Column(head["name"], head["type"], values, its_codes))
    conventions = header["conventions"] | {"missing": tuple(header["conventions"]["missing"])}
    return Table(columns, header["target"], Conventions(**conventions))


def _allocate(shapes: list[tuple[int, np.dtype]]) -> list[np.ndarray]:
    """Arrays that share one allocation: a large one gets huge pages, which are much quicker to fill."""
    starts = np.cumsum([0, *(-(-length * dtype.itemsize // 64) * 64 for length, dtype in shapes)]).tolist()
    memory = np.empty(starts.pop(), np.uint8)
    return [
        np.frombuffer(memory, dtype, length, start)
        for (length, dtype), start in zip(shapes, starts, strict=True)
    ]


def _pack_column(column: Column, room: np.ndarray) -> tuple[Any, Any, Any]:
    head: dict[str, Any] = {"name": column.name, "type": column.type, "distinct": len(column.values)}
    values: Any
    if column.type == "categorical":
        values = orjson.dumps(column.values.tolist())
    elif len(column.values) > _FEW_VALUES and (found := find_steps(column.values)):
        grid, steps = found
        gaps = np.diff(steps, prepend=steps[:1])
        head["grid"] = list(grid)
        head["gap_bytes"], values = _pack_integers(gaps, int(gaps.max()))
    else:
        values = column.values.astype("<f8", copy=False)
    head["code_bytes"], codes = _pack_integers(column.codes, len(column.values), room)
    return head, values, codes


def _unpack_values(block: np.ndarray, head: dict[str, Any], numbers: np.ndarray) -> np.ndarray:
    if head["type"] == "categorical":
        return np.array(orjson.loads(block.data), object)
    if "grid" not in head:
        numbers[:] = block.view("<f8")
        return numbers
    steps = np.empty(len(numbers), np.uint32)
    _unpack_integers(block, head["gap_bytes"], steps)
    return Grid(*head["grid"]).numbers(np.cumsum(steps, dtype=np.uint32, out=steps), numbers)


def _pack_integers(
    integers: np.ndarray, largest: int, room: np.ndarray | None = None
) -> tuple[int, np.ndarray]:
    """Three bytes each are stored as all the low pairs of bytes, and then all the high bytes."""
    size = max((largest.bit_length() + 7) // 8, 1)
    if size != 3:
        return size, integers.astype(f"<u{size}", copy=False)
    block = np.empty(3 * len(integers), np.uint8) if room is None else room
    block[: 2 * len(integers)].view("<u2")[:] = integers
    np.right_shift(integers, 16, out=block[2 * len(integers) :], casting="unsafe")
    return size, block


def _unpack_integers(block: np.ndarray, size: int, integers: np.ndarray) -> None:
    if size != 3:
        integers[:] = block.view(f"<u{size}")
        return
    np.left_shift(block[2 * len(integers) :], 16, dtype=np.uint32, out=integers)
    integers |= block[: 2 * len(integers)].view("<u2")


def _cut(blocks: Iterable[Any]) -> Iterator[bytes]:
    pending: list[bytes | memoryview] = []
    room = CHUNK_BYTES
    for block in blocks:
        content = memoryview(block).cast("B")
        for part in (memoryview(len(content).to_bytes(8, "little")), content):
            while len(part) > room:
                yield b"".join([*pending, part[:room]])
                pending, part, room = [], part[room:], CHUNK_BYTES
            pending.append(part)
            room -= len(part)
    yield b"".join(pending)


def _read_blocks(chunks: Iterator[bytes]) -> Iterator[np.ndarray]:
    """Each block holds only until the next is asked for."""
    rest, buffer = memoryview(b""), np.empty(0, np.uint8)

    def read(size: int) -> np.ndarray:
        nonlocal rest, buffer
        buffer = buffer if size <= len(buffer) else np.empty(size, np.uint8)
        filled = 0
        while filled < size:
            rest = rest or memoryview(next(chunks))
            part, rest = rest[: size - filled], rest[size - filled :]
            buffer.data[filled : filled + len(part)] = part
            filled += len(part)
        return buffer[:size]

    while True:
        yield read(int.from_bytes(read(8).data, "little"))
