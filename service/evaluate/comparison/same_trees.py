"""Which runs built the same trees, and why."""

from collections.abc import Sequence

from .runs import ComparedRun

ALIKE_ON_TWO_BRANCHES = {
    "information_gain",
    "v_per_value",
    "gain_per_value",
    "variance",
    "variance_per_value",
}


def group_same_trees(compared: Sequence[ComparedRun]) -> list[list[ComparedRun]]:
    groups: dict[str, list[ComparedRun]] = {}
    for run in compared:
        if run.fold_scores:
            groups.setdefault(run.fold_scores.trees_fingerprint, []).append(run)
    return [group for group in groups.values() if len(group) > 1]


def why_same(group: Sequence[ComparedRun]) -> str:
    first, criteria = group[0], {run.criterion for run in group}
    if len(criteria) == 1 and all(run.options == first.options for run in group):
        is_one_version = all(run.built_with == first.built_with for run in group)
        return "their settings are the same" if is_one_version else "the other version changed no split"
    if first.fold_scores and first.fold_scores.leaves == 1:
        return "each kept just a single leaf"
    if len(criteria) == 1:
        return "the options that differ changed no split"
    if criteria <= ALIKE_ON_TWO_BRANCHES and all(map(_splits_in_two, group)):
        return "every split here is binary"
    return "they chose the same split at every node"


def _splits_in_two(run: ComparedRun) -> bool:
    unused = {run.dataset.target, *run.options.get("ignore", ())}
    return run.options.get("categorical_splits") == "grouped" or all(
        column["type"] != "categorical" or column["distinct"] <= 2 or column["name"] in unused
        for column in run.dataset.columns
    )
