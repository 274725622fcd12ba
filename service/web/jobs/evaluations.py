"""An evaluation's result."""

import re
from collections.abc import Mapping
from contextlib import suppress
from string import ascii_uppercase
from typing import Any

from ...api.http.context import backend
from ...api.schemas.results.curves import CurvesQuery
from ...errors import Refusal
from ...usecases import browse
from ...usecases.backend import Document
from ...usecases.jobs import evaluations
from .. import forms
from ..charts import comparison as comparison_charts
from ..charts import curves as curve_charts
from ..charts import trees as tree_charts
from ..charts.kinds import Bar, Plot
from ..rendering import page
from ..site import blueprint
from ..wording import figure, name

_TREES_IN_CURVES = 6


@blueprint.get("/evaluations/<evaluation_id>")
def evaluation(evaluation_id: str) -> str:
    found = evaluations.read(backend, evaluation_id)
    dataset = browse.by_id(backend, "datasets", [found["dataset_id"]]).get(found["dataset_id"])
    shown = _describe_results(found) if found["results"] else {}
    named = found | {"dataset_name": dataset and dataset["name"]}
    return page("jobs/evaluation.html", evaluation=named, dataset=dataset, **shown)


def _describe_results(found: Document) -> dict[str, Any]:
    """The trees are called A, B and so on, since two may have one name and ids say nothing."""
    results, metric = found["results"], found["metric"]
    entries = browse.by_id(backend, "trees", found["tree_ids"])
    letters = dict(zip(dict.fromkeys(found["tree_ids"]), ascii_uppercase, strict=False))
    labels = {
        tree_id: f"{letter}. {name(entries[tree_id]) if tree_id in entries else 'A deleted tree'}"
        for tree_id, letter in letters.items()
    }

    def with_letters(text: str) -> str:
        text = re.sub(f"(?:[Tt]ree )?({'|'.join(letters)})", lambda match: f"tree {letters[match[1]]}", text)
        return re.sub(r"(^|\. )tree\b", r"\1Tree", text)

    scores = {labels[result["tree_id"]]: result["metrics"][metric] for result in results}
    bars = [Bar(label, score, figure(score, metric)) for label, score in scores.items() if score is not None]
    baseline = results[0]["metrics"]["baseline"][metric]
    classes = results[0]["metrics"].get("classes", ())
    class_name = forms.read_query(CurvesQuery())["name"] or (classes[0] if len(classes) > 2 else None)
    class_name, curves = _draw_curves(found["id"], labels, class_name)
    return {
        "entries": entries,
        "labels": labels,
        "summary": with_letters(found["summary"]),
        "warnings": [{"message": with_letters(warning["message"])} for warning in found["warnings"]],
        "scores": comparison_charts.means(bars, metric, baseline, "On this dataset.") if bars else None,
        "class_name": class_name,
        "curves": curves,
        "confusions": [tree_charts.confusion(result["metrics"]) for result in results],
    }


def _draw_curves(
    evaluation_id: str, labels: Mapping[str, str], class_name: str | None
) -> tuple[str | None, list[Plot]]:
    """Of the class that was asked for, or else the first tree's usual one. A tree may not know that class."""
    named = []
    for tree_id, label in list(labels.items())[:_TREES_IN_CURVES]:
        with suppress(Refusal):
            curves = evaluations.curves(backend, evaluation_id, class_name, tree_id)
            class_name = curves.get("class")
            named.append((label, curves))
    return class_name, curve_charts.draw(named) if named else []
