"""The Python API, as a researcher in a notebook meets it."""

import inspect
import pydoc
import re
from importlib.metadata import version
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
import vl_convert
from nbclient import NotebookClient

import mdcnn
from mdcnn import InputError
from mdcnn.cli.flags import flag, parse

EXAMPLE = Path(__file__).parents[1] / "docs" / "example.ipynb"


def saddle(x):
    return np.sin(2 * x[:, 0]) * x[:, 1]


@pytest.fixture(scope="module")
def built():
    return mdcnn.build(function=saddle, dim=2, terms=12)


@pytest.mark.parametrize("name", ["build", "train", "compare", "sweep"])
def test_every_keyword_is_named_typed_explained_and_a_flag(name, capsys):
    call = getattr(mdcnn, name)
    keywords, manual = inspect.signature(call).parameters, pydoc.render_doc(call)
    with pytest.raises(SystemExit):
        parse([name, "--help"])
    flags = set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
    assert {"target", "function", "table", "terms", "seed"} <= keywords.keys()
    assert flags - {"--help", "--out", "--json"} == set(map(flag, keywords.keys() - {"function"}))
    for each in keywords.values():
        assert each.kind is each.KEYWORD_ONLY and each.annotation is not each.empty
        assert re.search(rf"^ +{each.name}: [A-Z]", manual, re.M), each.name
    with pytest.raises(InputError, match="dpeth"):
        call(target="sine", dpeth=3)


def test_a_python_function_is_fitted_as_its_formula_is(built, rng):
    typed, x = mdcnn.build(formula="sin(2x) y", terms=12), rng.uniform(-1, 1, (20_000, 2))
    assert built.errors.rms == pytest.approx(typed.errors.rms, rel=0.2)
    assert np.abs(built.network(x) - saddle(x)).max() <= 1.01 * built.errors.max


def test_a_function_that_has_changed_is_fitted_again():
    def level(x):
        x[:] = 0  # and it may write over its argument
        return np.full((len(x), 1), height)

    for height in (1, 2):
        assert mdcnn.build(function=level, dim=1, terms=1).network([[0.5]]) == pytest.approx(height)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x, y: x * y, "missing 1 required"),
        (lambda x: x, r"shape \("),
        (lambda x: 1j * x[:, 0], "complex"),
        (lambda x: np.where(x[:, 0] > 0.5, np.nan, 0), r"nan at '\[0\.[5-9]"),
    ],
)
def test_a_function_that_breaks_the_contract_is_explained(function, cause):
    with pytest.raises(InputError, match=cause):
        mdcnn.build(function=function, dim=2, terms=2)


def test_a_functions_network_reopens_with_its_verdict(built, tmp_path):
    mdcnn.save(built, tmp_path / "a.json")
    assert mdcnn.load(tmp_path / "a.json").measured.figures["max_error"] == built.errors.max


def test_history_has_a_row_for_each_step(built):
    trained = mdcnn.train(function=saddle, dim=2, depth=2, steps=4)
    assert trained.history["step"].tolist() == [0, 1, 2, 3, 4]
    assert trained.history["training"].iloc[-1] < trained.history["training"].iloc[0]
    assert built.history.empty and list(built.history) == list(trained.history)


def test_a_report_is_a_frame_of_numbers():
    report = mdcnn.compare(target="gaussian", dim=2, terms=4)
    frame = report.to_frame().set_index("architecture")
    assert len(frame) == len(report) and pd.api.types.is_float_dtype(frame["max_error"])
    assert frame.loc["fnn", "stored"] == (2 + 2) * (frame.loc["fnn", "terms"] + 1) + 1


def test_a_users_text_stays_text_in_what_a_notebook_shows():
    x = np.linspace(0, 1, 30)
    table = pd.DataFrame({"<script>x": x, "<b>y": np.sin(4 * x)})
    for shown in (mdcnn.build(table=table, terms=3), mdcnn.sweep(table=table, terms=2)):
        page = shown._repr_html_()
        assert "&lt;b&gt;y" in page and "<script" not in page and "<b>y" not in page
        assert "<table" in page and "data:image/svg+xml" in page


def test_a_chart_of_several_holds_each_ones_size_and_error(built):
    sweep = mdcnn.sweep(function=saddle, dim=2, terms=4, architecture="fnn")
    spec = mdcnn.chart(built, built, sweep).to_dict()
    drawn = pd.DataFrame(spec["datasets"]["curves"]).set_index("network")
    assert drawn.loc["MDCNN (paper) (2)"].tolist() == [
        built.network.outline.stored,
        built.errors.max,
    ]
    assert drawn.loc["Shallow dense network", "error"].tolist() == [
        row["max_error"] for row in sweep
    ]


@pytest.mark.parametrize("panel", [None, "overview/diagram", "errors", "compare"])
@pytest.mark.slow(keep=1)
def test_a_chart_can_be_changed_and_drawn(built, panel):
    chart = mdcnn.chart(built, panel=panel).properties(title="Mine")
    assert ">Mine<" in vl_convert.vegalite_to_svg(chart.to_dict())


def test_the_version_is_the_packages():
    assert mdcnn.__version__ == version("mdcnn")


@pytest.mark.slow
def test_the_example_notebook_makes_its_figure(tmp_path):
    notebook = nbformat.read(EXAMPLE, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
