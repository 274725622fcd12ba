"""Feeds the reader damaged files. It may refuse them, but never crash or hang.

python -m tests.table.fuzz SECONDS [FIRST_SEED]
"""

import faulthandler
import io
import itertools
import random
import sys
import time
import traceback
import zipfile
from contextlib import suppress
from functools import cache

import orjson
from polars.exceptions import PanicException

from gaintree import table
from gaintree.errors import Refusal
from tests.table.reading import new_cells, read, stream
from tests.table.saved import TABLES, WAYS

PIECES = [
    *"\"'\\,;|\t\r\n {}[]%#?:/.-+eE0T\0\ufeff\u00a0\u0301\x1f\x85٣²",
    *["", '""', "NA", "inf", "1e999", "9" * 30, "1,234", "1.234", "01/02/03", "0001-01-01T00:00+23", "null"],
    *[
        "9999-12-31 23:59-12",
        "\\ud800",
        "\\u0000",
        "sep=",
        "@data",
        "@attribute a date ",
        "Unnamed: 0",
        "\n\n",
    ],
]
OPTIONS = {
    "format": list(table.FORMATS),
    "header": [False, True],
    "skip": [0, 1, 9],
    "delimiter": [" ", ",", "tab", ".", "0", "\\"],
    "decimal": [".", ","],
    "date_format": ["DD/MM/YYYY", "%Y%m%d", "%m/%d/%y %z"],
    "encoding": ["utf-16", "latin-1", "utf-7", "unicode_escape"],
    "missing": [["1.5"], ["sun", "no"]],
    "numeric": [["zip"], ["placed"], ["sky"]],
    "categorical": [["wind"], ["placed"], ["age"]],
    "fold_case": [True],
    "sheet": ["1", "2"],
}


@cache
def samples():
    clean = {name: read(frame.to_csv()).table for name, frame in TABLES.items()}
    return [(clean[name], stream(save(TABLES[name])).getvalue()) for name in TABLES for save in WAYS.values()]


def damage(data, dice):
    for _ in range(dice.choice([1, 1, 2, 4, 12])):
        at, other = dice.randrange(len(data) + 1), dice.randrange(len(data) + 1)
        piece = dice.choice(
            [*[dice.choice(PIECES).encode()] * 6, data[other : other + 30], dice.randbytes(1)]
        )
        cut = len(piece) if data.startswith(b"PAR1") else dice.choice([0, 0, 0, 1, 1, 3, 20, 200])
        data = data[:at] + piece * dice.choice([1] * 60 + [5000]) + data[at + cut :]
    return data


def damage_sheet(data, dice):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        chosen = dice.choice([*old.namelist(), *["xl/worksheets/sheet1.xml"] * 20])
        for name in old.namelist():
            new.writestr(name, damage(old.read(name), dice) if name == chosen else old.read(name))
    return file.getvalue()


def make_case(seed):
    dice = random.Random(seed)
    clean, data = dice.choice(samples())
    data = damage_sheet(data, dice) if data.startswith(b"PK") and dice.random() < 0.8 else damage(data, dice)
    return (
        clean,
        data,
        {name: dice.choice(values) for name, values in OPTIONS.items() if dice.random() < 0.05},
    )


def try_case(seed):
    """Whatever is accepted must also survive storage and each download."""
    clean, data, options = make_case(seed)
    with suppress(Refusal):
        new_cells(clean, data, [clean.target][: seed % 2], **options)
    try:
        upload = read(data, target=clean.target if seed % 3 else None, **options)
    except Refusal as refusal:
        orjson.dumps([str(refusal), refusal.place])
        return False
    stored = table.unpack(table.pack(upload.table))
    orjson.dumps(
        [table.describe(stored), upload.warnings, upload.reading, table.table_as_records(stored, 0, 9)]
    )
    assert b"".join(table.table_as_csv(stored))
    assert table.fingerprint(read(table.table_as_parquet(stored)).table) == table.fingerprint(upload.table)
    return True


def main(seconds, first_seed=0):
    samples()
    deadline, failures = time.monotonic() + seconds, 0
    for seed in itertools.count(first_seed):
        if time.monotonic() > deadline:
            break
        print(seed, end="\r", file=sys.stderr)
        faulthandler.dump_traceback_later(60, exit=True)
        try:
            try_case(seed)
        except (Exception, PanicException):
            failures += 1
            print(f"Seed {seed}: {traceback.format_exc(-3)}".encode(errors="replace").decode(), flush=True)
    print(
        f"{seed - first_seed:,} files in {time.process_time():.0f} s of processor time, {failures} failures"
    )
    return failures


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])) > 0)
