"""Every export is run, compiled or read back by a program that shares no code with it."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import onnx
import onnxruntime
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from oracle import OF_SUMS
from PIL import Image

import mdcnn
from mdcnn import files, network_file
from mdcnn.architectures import ARCHITECTURES, Layout
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.export import export_figure, export_network, export_table, figures
from mdcnn.network import Input
from mdcnn.ridge_sum import RidgeSum

AWKWARD = "\"\"\"''' $x\\ (é α 中\n</script><script>window.ran = 1</script><!-- ]]> & %\r\x00^^M"
SETTINGS = {"formula": AWKWARD, "depth": 40, "direction": [1, -0.5], "seed": None}


def runtime(data):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(data, options)


def opened(network, ending):
    """The exported network as a function, and the settings that it records."""
    data = export_network(network, ending)
    if ending == ".json":
        loaded = network_file.from_json(data)
        return loaded, loaded.settings
    if ending == ".onnx":
        onnx.checker.check_model(data, full_check=True)
        session = runtime(data)
        settings = json.loads(session.get_modelmeta().custom_metadata_map["settings"])
        return lambda x: session.run(None, {"x": x})[0], settings
    pytest.importorskip("torch")
    script = {"__name__": "exported"}
    exec(data, script)
    return lambda x: script["model"](x).numpy(), script["SETTINGS"]


def constructed(name, dim, terms, rng, ridge=True):
    weights = rng.normal(size=terms) / terms
    direction, knots = np.full(dim, dim**-0.5), np.linspace(-1, 0.9, terms)
    fit = RidgeSum.along(Domain.unit_ball(dim), direction, knots, weights, 0.5)
    if not ridge:
        linear, *directions = rng.normal(size=(terms + 1, dim))
        fit = RidgeSum(
            Domain.cube(dim, 2.0, 7.0), 0.5, linear, np.array(directions), knots, weights
        )
    return ARCHITECTURES[name].build(fit, Layout.of(fit))


def assert_reproduces(network, ending, rng, points=9):
    x = network.input_domain.uniform(points, rng)
    outputs = opened(network, ending)[0](x)
    assert (outputs.shape, outputs.dtype) == ((points,), np.float64)
    assert_allclose(outputs, network(x), rtol=0, atol=1e-8)


@pytest.mark.parametrize("ending", [".json", ".onnx", ".py"])
class TestNetworks:
    def test_random_networks_equal_the_toeplitz_oracle(self, ending, rng):
        for points in range(1, 25):
            network = oracle.random_network(rng)
            x = rng.normal(size=(points, network.dim))
            wanted = oracle.evaluate(network, x)
            assert_allclose(opened(network, ending)[0](x), wanted, rtol=0, atol=1e-10)

    @pytest.mark.parametrize("name", OF_SUMS)
    def test_every_architecture_equals_the_engine(self, ending, name, rng):
        for dim in 1, 5:
            for ridge in {True, ARCHITECTURES[name].ridge_only}:
                assert_reproduces(constructed(name, dim, 12, rng, ridge), ending, rng)

    @pytest.mark.parametrize("name", ["mdcnn-deep", "fnn-deep"])
    def test_a_compiled_formula_keeps_its_bound(self, ending, name, rng):
        result = mdcnn.build(
            formula="x1 + cos(3mean(x[i]^2))", dim=7, architecture=name, accuracy=1e-8
        )
        x = rng.uniform(-1, 1, (50, 7))
        wanted = x[:, 0] + np.cos(3 * np.mean(x**2, axis=1))
        assert_allclose(opened(result.network, ending)[0](x), wanted, rtol=0, atol=result.bound)

    @pytest.mark.parametrize(
        ("name", "dim", "terms"),
        [("mdcnn-paper", 4, 2000), ("dcnn-downsampled", 16, 100_000), ("fnn", 128, 500)],
    )
    @pytest.mark.slow(keep=3)
    def test_size_follows_the_stored_parameters(self, ending, name, dim, terms, rng):
        network = constructed(name, dim, terms, rng)
        assert len(export_network(network, ending)) < 30 * network.parameters.stored
        assert_reproduces(network, ending, rng, points=2)

    @pytest.mark.parametrize("name", ["mdcnn-compact", "fnn"])
    def test_the_sharpest_cusp_differs_by_a_tiny_share_of_its_error(self, ending, name, rng):
        result = mdcnn.build(target="cusp", alpha=0.1, dim=4, architecture=name, terms=30)
        x = result.network.input_domain.uniform(100, rng)
        outputs = opened(result.network, ending)[0](x)
        assert_allclose(outputs, result.network(x), rtol=0, atol=1e-4 * result.errors.max)

    def test_settings_come_back_as_the_same_text(self, ending, rng):
        inputs = (Input(AWKWARD, 0.0, 1.0),)
        network = replace(oracle.random_network(rng, dim=1), settings=SETTINGS, inputs=inputs)
        assert opened(network, ending)[1] == SETTINGS


@pytest.mark.slow
def test_onnx_graph_stays_small_at_the_greatest_depth(rng):
    network = constructed("mdcnn-paper", 4, 9990, rng)
    assert len(onnx.load_from_string(export_network(network, ".onnx")).graph.node) < 100
    assert_reproduces(network, ".onnx", rng)


@pytest.mark.slow
def test_script_runs_as_a_program(rng, tmp_path):
    pytest.importorskip("torch")
    network, script = oracle.random_network(rng, dim=2), tmp_path / "network.py"
    files.write(script, export_network(network, ".py"))
    assert len(script.read_text().splitlines()) < 70
    command = [sys.executable, script]
    printed = subprocess.check_output(command, input="1,2\n-3,0.5\n", text=True, cwd=tmp_path)
    assert_allclose(np.array(printed.split(), float), network([[1, 2], [-3, 0.5]]))


def csv_rows(frame, settings=None):
    text = export_table(frame, ".csv", settings).decode()
    return list(csv.reader(io.StringIO(text, newline="")))


def test_csv_keeps_every_digit_and_records_the_settings(rng):
    values = rng.normal(size=3) * [1, 1e-300, -1e17]
    counts = pd.Series([10**345, None, -7], dtype=object)
    frame = pd.DataFrame({"é": values, "units": counts, "note": ['a,"b"\nc', None, "α"]})
    header, *rows = csv_rows(frame.set_axis([7, 7, 2]), SETTINGS)
    numbers, units, notes, settings = zip(*rows, strict=True)
    assert header == ["é", "units", "note", "settings"]
    assert list(map(float, numbers)) == list(values)
    assert (units, notes) == ((str(10**345), "", "-7"), ('a,"b"\nc', "", "α"))
    assert (json.loads(settings[0]), settings[1:]) == (SETTINGS, ("", ""))
    assert csv_rows(frame)[0] == list(frame.columns) == header[:3]
    assert csv_rows(frame[:0], SETTINGS) == [header]


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "  =1", "＝1"])
def test_csv_holds_no_formula(formula):
    frame = pd.DataFrame([[formula, formula, -1.5], ["-2.5e3", "a\r=1", -np.inf]])
    frame = frame.astype({1: "category"}).set_axis([formula, formula, "x"], axis=1)
    shown = "'" + formula
    assert csv_rows(frame) == [
        [shown, shown, "x"],
        [shown, shown, "-1.5"],
        ["-2.5e3", "a\n=1", "'-inf"],
    ]


def run_tool(name, *arguments, folder):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    done = subprocess.run([name, *arguments], cwd=folder, capture_output=True, timeout=100)
    is_making_fonts = b"mktexpk" in done.stderr  # as TeX does on first meeting one
    assert done.returncode == 0 and (is_making_fonts or not done.stderr), done.stdout[-1000:]
    return done.stdout.decode(errors="replace")


def typeset(frame, folder):
    """The log that pdflatex writes as it sets the table."""
    files.write(folder / "table.tex", export_table(frame, ".tex", SETTINGS))
    run_tool("pdflatex", "-halt-on-error", "-no-shell-escape", "table.tex", folder=folder)
    return (folder / "table.log").read_text(errors="replace")


def test_latex_sets_any_text(tmp_path):
    codes = [*range(0x500), *range(0x1E00, 0x2400), 0xFB01, 0xFDFA, 0x1F600]
    every = ["".join(map(chr, codes[start : start + 20])) for start in range(0, len(codes), 20)]
    cells = [AWKWARD, r"\end{document}", "[1]", "*", "Zürich 50% R&D_1", "w" * 90_000, *every]
    assert "Missing character" not in typeset(pd.DataFrame({AWKWARD: cells}), tmp_path)
    record = (tmp_path / "table.tex").read_text().splitlines()[1]
    assert json.loads(record.removeprefix("% ")) == SETTINGS
    shown = run_tool("pdftotext", "table.pdf", "-", folder=tmp_path)
    assert all(cell in shown for cell in cells[1:5])


def test_latex_writes_numbers_of_any_size():
    values = [10**345, 1234567, -0.25, 3.14159e-9, 0, np.inf, np.nan, True]
    source = export_table(pd.DataFrame({"n": pd.Series(values, dtype=object)}), ".tex").decode()
    assert re.findall(r"^(.*) \\\\$", source, re.MULTILINE)[1:] == [
        r"$1 \times 10^{345}$",
        r"$1\,234\,567$",
        "$-0.25$",
        r"$3.142 \times 10^{-9}$",
        "$0$",
        r"$\infty$",
        "",
        "True",
    ]


@pytest.mark.parametrize("shape", [(600, 3), (3, 130), (0, 2), (0, 0)])
def test_latex_fits_long_and_wide_tables_on_the_page(shape, rng, tmp_path):
    frame = pd.DataFrame(rng.normal(size=shape) * 10.0 ** rng.integers(-200, 200, shape))
    assert "Overfull" not in typeset(frame.add_prefix("column").add_suffix("."), tmp_path)
    shown = run_tool("pdftotext", "table.pdf", "-", folder=tmp_path)
    assert shown.count("×") >= 0.9 * frame.size
    assert all(f"column{place}." in shown for place in frame.columns)


CHART = {
    "datasets": {"rows": [{"x": np.int64(1), "label": AWKWARD}, {"x": np.nan, "label": "b"}]},
    "data": {"name": "rows"},
    "title": "Error against depth",
    "width": "container",
    "background": "black",
    "mark": "point",
    "encoding": {"x": {"field": "x", "type": "quantitative"}, "y": {"field": "label"}},
}


def test_svg_is_well_formed_and_records_the_settings():
    root = ElementTree.fromstring(export_figure(CHART, ".svg", SETTINGS))
    assert json.loads(root.find("{*}metadata").text) == SETTINGS
    assert CHART["title"] in [text.text for text in root.findall(".//{*}text")]


def test_png_is_white_and_at_print_resolution():
    image = Image.open(io.BytesIO(export_figure(CHART, ".png", SETTINGS)))
    assert json.loads(image.text["settings"]) == SETTINGS
    assert round(image.info["dpi"][0]) == 300 and image.width > 2000
    assert image.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)


def test_pdf_has_real_text_and_records_the_settings(tmp_path):
    files.write(tmp_path / "chart.pdf", export_figure(CHART, ".pdf", SETTINGS))
    info = run_tool("pdfinfo", "chart.pdf", folder=tmp_path)
    assert json.loads(re.search("Subject: +(.*)", info)[1]) == SETTINGS
    assert CHART["title"] in run_tool("pdftotext", "chart.pdf", "-", folder=tmp_path)


def test_html_is_self_contained_and_text_stays_text():
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    page = export_figure(CHART, ".html", SETTINGS).decode()
    parser.feed(page)
    assert [attributes for tag, attributes in tags if tag == "script"] == [{}, {}]
    (record,) = (given["content"] for _, given in tags if given.get("name") == "settings")
    assert json.loads(record) == SETTINGS
    spec, _ = json.JSONDecoder().raw_decode(page.rpartition('vegaEmbed("#chart", ')[2])
    assert spec["datasets"]["rows"] == [{"x": 1, "label": AWKWARD}, {"x": None, "label": "b"}]


def test_drawing_fetches_nothing():
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        try:
            for change in {"data": {"url": url}}, {"mark": {"type": "image", "url": url}}:
                with pytest.raises(InputError, match="could not be drawn"):
                    export_figure(CHART | change, ".png")
        finally:
            server.shutdown()
    assert not asked


def test_drawing_is_bounded_in_time_and_number(monkeypatch):
    monkeypatch.setattr(figures, "SECONDS", 0)
    for _ in range(3):  # more than there are turns, so each must be given back
        with pytest.raises(InputError, match="seconds to draw"):
            export_figure(CHART, ".svg")
    with figures._turns, figures._turns, pytest.raises(InputError, match="at once"):
        export_figure(CHART, ".svg")


def test_an_unknown_ending_names_the_choices(rng):
    with pytest.raises(InputError, match=r"\.json, \.onnx or \.py"):
        export_network(oracle.random_network(rng), ".csv")
    with pytest.raises(InputError, match=r"\.csv or \.tex"):
        export_table(pd.DataFrame(), ".xlsx")
    with pytest.raises(InputError, match=r"\.svg, \.pdf, \.png or \.html"):
        export_figure(CHART, "")


def test_importing_exports_loads_no_heavy_library():
    code = "import sys, mdcnn.export; print(*sys.modules)"
    root = Path(files.__file__).parent.parent
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=root).split()
    assert not {"onnx", "pandas", "torch", "vl_convert"} & set(loaded)


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    files.write(path := tmp_path / "table.csv", b"old")

    def fill_the_disk(final, draft):
        draft.write_bytes(b"n")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(shutil, "copymode", fill_the_disk)
    with pytest.raises(InputError, match="No space"):
        files.write(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])
