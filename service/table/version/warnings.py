"""Warnings about a version that follow from its parent."""

import numpy as np

from ..cells import quote
from ..raw import RawTable, ReadWarning, make_warning
from ..read.target import may_be_quantity_warning, without_target_warning
from ..read.upload import Upload
from ..table import Table


def absent_target_warnings(
    parent: Table, added: RawTable | None, target: str, is_absent: np.ndarray
) -> list[ReadWarning]:
    """`is_absent` is for the parent's rows, and then for the added ones."""
    in_parent, in_added = np.split(is_absent, [parent.rows])
    warnings = []
    if in_parent.any():
        message = f"{in_parent.sum():,} of the parent's row(s) have no {quote(target)}, and were left out."
        warnings.append(make_warning("rows_without_target", message, column=target))
    if added and in_added.any():
        warnings.append(without_target_warning(added, target, np.flatnonzero(in_added)))
    return warnings


def parent_warnings(parent: Upload, table: Table, is_task_given: bool) -> list[ReadWarning]:
    old, codes = parent.table, {warning["code"] for warning in parent.warnings}
    warnings = []
    if table.target != old.target and "rows_without_target" in codes:
        message = (
            f"The parent left out its rows with no {quote(old.target)}, so this version lacks them too. "
            "To have them, upload the file again with target=."
        )
        warnings.append(make_warning("rows_not_kept", message, column=old.target))
    if table.target == old.target and "target_may_be_quantity" in codes and not is_task_given:
        warnings.append(may_be_quantity_warning(table.target, len(table.classes)))
    if table.target == old.target and list(table.columns) == list(old.columns):
        message = "No rows were added and nothing was changed. If you meant to add rows, the file was empty."
        warnings.append(make_warning("same_as_parent", message))
    return warnings
