"""A version's columns: the parent's cells in the type that is asked for, and then the new cells."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...threads import in_parallel
from ..cells import are_codes, clean, is_one_word, number_variants, quote, respell
from ..encode import encode_categories, encode_numbers, merge_values, recode, same_values
from ..footprint import TEXT_BYTES, charge_categories, charge_cells
from ..infer.columns import infer_types, settle_types
from ..options import ReadOptions
from ..raw import RawColumn, RawTable, ReadWarning, make_warning
from ..read.conform import without_missing
from ..read.new_cells import CellReader
from ..read.target import is_quantity
from ..table import Column, ColumnType, Conventions, Table
from .splice import concatenate, empty_column, take_rows


class ColumnJoiner:
    """Makes the columns of one version, and keeps the `conventions` and `warnings` that go with them."""

    def __init__(
        self, parent: Table, target: str, given: Mapping[str, ColumnType], options: ReadOptions
    ) -> None:
        self._parent, self._target, self._given = parent, target, given
        missing = tuple(dict.fromkeys([*parent.conventions.missing, *map(clean, options.missing)]))
        self._options = replace(options, missing=missing)
        self.conventions = replace(parent.conventions, missing=missing)
        self.warnings: list[ReadWarning] = []

    def join(self, names: Sequence[str], rows: np.ndarray, added: RawTable | None) -> list[Column]:
        """The columns of these names, with these `rows` of the parent and all that are `added`."""
        cut = in_parallel(lambda name: take_rows(self._parent.by_name[name], rows), names, len(rows))
        columns = list(map(self._retype, cut))
        if added is None or not added.rows:
            return columns
        raws = {raw.name: raw for raw in added.columns}
        inferred = {
            each.name: self._infer(raws[each.name], added) for each in columns if self._is_untyped(each)
        }
        reader = CellReader(added, self._options, self.conventions, may_be_categorical=True)
        reader.charge((raws[column.name], column.attribute) for column in columns)

        def extend(column: Column) -> Column:
            if new := inferred.get(column.name):
                return concatenate(empty_column(column.name, len(rows), like=new), new)
            raw = raws[column.name]
            if column.type == "categorical":
                return concatenate(column, self._read_categories(raw, column))
            return concatenate(
                column, encode_numbers(raw.name, reader.read(raw, column.attribute), column.type)
            )

        joined = in_parallel(extend, columns, len(rows) + added.rows)
        for column in joined:
            self._warn_of_codes(column, raws[column.name])
        return joined

    def as_target(self, column: Column) -> Column:
        """A column that was not the target before holds classes or a quantity, as it would in an upload."""
        if column.name == self._parent.target:
            return column
        if column.type == "categorical":
            return merge_values(column, number_variants(column.texts()))
        if column.type == "numeric" and (column.name in self._given or is_quantity(column.values)):
            return column
        return self._as_categories(column)

    def _as_categories(self, column: Column) -> Column:
        """Numbers and dates are stored without their spelling, so each gets its plainest one."""
        charge_categories(len(column.values))
        name, texts = column.name, column.texts()
        if column.type == "numeric" and self.conventions.decimal == ",":
            texts = [text.replace(".", ",") for text in texts]
        if texts:
            kind = "dates" if column.type == "date" else "numbers"
            message = (
                f"Column {quote(name)} was stored as {kind}, so its "
                f"categories are spelt like {quote(texts[0])}. If your files spell them otherwise, as with a "
                "unit or leading zeros, upload them again and name the column in categorical=."
            )
            self.warnings.append(make_warning("spelling_not_kept", message, column=name))
        return recode(column, texts)

    def _is_untyped(self, column: Column) -> bool:
        """Whether it is numeric only for being blank, so that the new cells decide its type."""
        source = self._parent.by_name[column.name]
        had_numbers = source.type == "numeric" and len(source.values)
        return column.type == "numeric" and not len(column.values) and not had_numbers

    def _retype(self, column: Column) -> Column:
        if set(self.conventions.missing) != set(self._parent.conventions.missing):
            column = without_missing(column, self.conventions)
        # Classes are categorical for being the target. As an attribute they are typed like any other.
        was_classes = column.name == self._parent.target != self._target and column.type == "categorical"
        wanted = self._given.get(column.name, None if was_classes else column.type)
        if wanted == column.type:
            return column
        if wanted == "categorical":
            return self._as_categories(column)
        charge_cells(len(column.codes), 1, TEXT_BYTES)
        raw = RawColumn.of_column(column)
        reading = {"delimiter": self.conventions.delimiter}
        stored = RawTable([raw], len(column.codes), reading, unit="the parent's row")
        return self._infer(raw, stored) if len(column.values) else empty_column(column.name, stored.rows)

    def _infer(self, raw: RawColumn, table: RawTable) -> Column:
        """The column as an upload reads it, in a file that has the parent's conventions."""
        known = self.conventions
        decimal = table.reading.get("decimal") or (None if known.decimal_is_assumed else known.decimal)
        table = replace(
            table, columns=[raw], reading=table.reading | {"decimal": decimal}, warnings=self.warnings
        )
        options = replace(self._options, date_format=self._options.date_format or known.date_format)
        parsed, found = settle_types(infer_types(table, self._given, options), table, options)
        self.conventions = replace(
            known,
            decimal=known.decimal or found.decimal,
            decimal_is_assumed=(known if known.decimal else found).decimal_is_assumed,
            date_format=known.date_format or found.date_format,
            units={**known.units, **found.units},
            float32=(*known.float32, *found.float32),
        )
        if column := parsed.get(raw.name):
            return encode_numbers(raw.name, column.cells, column.type)
        return self._read_categories(raw, empty_column(raw.name, 0))

    def _read_categories(self, raw: RawColumn, old: Column) -> Column:
        """Each cell is spelt as the parent's category that it matches, or else is a new category."""
        source = self._parent.by_name[old.name]
        known = (source if source.type == "categorical" else old).attribute
        fold_case = self.conventions.fold_case
        column = encode_categories(raw.name, raw.as_text(), self._options.markers, fold_case)
        texts = column.texts()
        is_number = np.full(len(texts) + 1, source.type == "numeric")
        if raw.as_sent and raw.numbers is not None:
            is_number[column.codes[~np.isnan(raw.numbers)]] = True
        as_text, as_number = (respell(texts, known.categories, flag) for flag in (False, True))

        def spelling(code: int) -> str:
            text, match = texts[code], (as_number if is_number[code] else as_text)[code]
            # A prediction may take Aa for aa, having nothing better. Here it can be a category of its own.
            differs_by_case = text != match and text.casefold() == match.casefold()
            return text if differs_by_case and not (fold_case or is_one_word([text, match])) else match

        column = recode(column, [spelling(code) for code in range(len(texts))])
        groups = same_values(column, fold_case or None, are_classes=raw.name == self._target)
        return merge_values(column, [each for each in groups if known.positions.keys().isdisjoint(each)])

    def _warn_of_codes(self, column: Column, raw: RawColumn) -> None:
        if column.type != "numeric" or raw.text is None or column.name in self._given:
            return
        if are_codes(raw.text, np.append(column.values, np.nan)[column.codes[-len(raw.text) :]]):
            message = (
                f"Column {quote(column.name)} is numeric, so new cells lost their leading zeros or last "
                "digits. If they are codes, send them again and name the column in categorical=."
            )
            self.warnings.append(make_warning("codes_read_as_numbers", message, column=column.name))


def conventions_of(columns: Sequence[Column], conventions: Conventions) -> Conventions:
    """Without what they say of columns that are gone, or no longer hold numbers."""
    numeric = {column.name for column in columns if column.type == "numeric"}
    return replace(
        conventions,
        units={name: unit for name, unit in conventions.units.items() if name in numeric},
        float32=tuple(name for name in conventions.float32 if name in numeric),
    )
