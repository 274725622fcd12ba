"""How the rows of a file differ from a tree's training rows."""

from ...api.http.access import only_reads
from ...api.http.context import backend
from ...table import FORMATS
from ...usecases import drift, trees
from .. import forms
from ..charts import trees as tree_charts
from ..site import blueprint
from .context import tree_page


@blueprint.get("/trees/<reference>/drift")
def ask_for_new_rows(reference: str) -> str:
    return tree_page("drift.html", *trees.load(backend, reference), formats=FORMATS)


@blueprint.post("/trees/<reference>/drift")
@only_reads
def measure_drift(reference: str) -> str:
    tree_id, tree = trees.load(backend, reference)
    found = drift.measure_file(backend, tree_id, *forms.read_file())
    charts = [
        *tree_charts.drift(found),
        *([tree_charts.answers(found["predictions"])] if tree.classes else []),
    ]
    return tree_page("drift.html", tree_id, tree, formats=FORMATS, drift=found, charts=charts)
