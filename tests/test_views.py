"""Every target class with every architecture gives each page something finite to draw."""

import base64
import io
import json
from dataclasses import replace

import numpy as np
import pytest
import vl_convert
from PIL import Image

import mdcnn
from mdcnn import tables
from mdcnn.architectures import ARCHITECTURES
from mdcnn.charts import raster
from mdcnn.experiment.table_problem import TableProblem
from mdcnn.panels import LEAD, Context
from mdcnn.settings import Settings
from mdcnn.tables.examples import EXAMPLES
from mdcnn.views.pages import PAGES

TARGETS = {
    "ridge": {"target": "cusp", "dim": 3},
    "exact ridge": {"target": "abs", "dim": 1},
    "sampled": {"target": "cosines", "dim": 2, "fit": "sampled"},
    "sobolev": {"target": "bump", "dim": 1},
    "standard": {"target": "franke"},
    "constant": {"target": "formula", "formula": "0", "dim": 2},
    "table": {"target": "table"},
}


@pytest.fixture(scope="module")
def table():
    return TableProblem(tables.prepare(EXAMPLES["throw"].read()))


def views_of(context):
    for page in ("overview", "errors", "compare"):
        for name, panel in PAGES[page].offered(context).items():
            is_slow = (page, name) == ("errors", "dimension") and not context.problem.is_ridge
            if not is_slow:
                yield panel.view(context)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.slow(keep=3)
def test_every_view_has_finite_data(target, architecture, table):
    settings = Settings(**TARGETS[target], architecture=architecture, depth=12, terms=7)
    context = Context(replace(settings, cost="units", yarotsky=True), table=table)
    for view in views_of(replace(context, pinned=context.result)):
        assert view.figures and "nan" not in view.sentence and "inf " not in view.sentence
        for figure in view.figures:
            numbers = figure.numbers.select_dtypes("number")
            if "category" in figure.numbers:  # an input has values or else categories
                numbers = numbers.dropna(axis=1, how="all")
            assert numbers.size and np.isfinite(numbers.to_numpy()).all()
            json.dumps(figure.standalone(), allow_nan=False)


def test_trained_network_is_one_point_beside_the_constructed_ones():
    result = mdcnn.train(target="sine", dim=3, depth=3, steps=2)
    context = Context(Settings(), network=result)
    for view in views_of(replace(context, pinned=result)):
        assert "<path" in vl_convert.vegalite_to_svg(view.figures[0].standalone())
    marks = PAGES["errors"].panels[LEAD].view(context).figures[0].data["marks"]
    assert marks.to_numpy().tolist() == [["Trained MDCNN", 3, result.errors.max]]


def test_raster_runs_through_its_colours_and_leaves_gaps_clear():
    uri = raster.data_uri(np.array([[0, 0.5, 1, np.nan]]), ["#000000", "#fe0000"])
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(uri.split(",")[1]))).convert("RGBA"))
    assert pixels[0, :3, 0].tolist() == [0, 127, 254] and pixels[0, :, 3].tolist() == [
        255,
        255,
        255,
        0,
    ]
