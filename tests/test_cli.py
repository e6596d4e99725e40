import errno
import io
import json
import shlex
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import mdcnn
from mdcnn import cli, network_file
from mdcnn.cli import main
from mdcnn.studies import recipes
from mdcnn.tables.examples import EXAMPLES


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main(shlex.split(line)) == status
        return capsys.readouterr()

    return run


def test_build_prints_the_documented_json_and_saves_the_network(run):
    summary = json.loads(run("build --profile sin(3*t) --dim 8 --depth 40 --json --out a.json").out)
    expected = {"architecture": "mdcnn-paper", "depth": 40, "channels": 3, "width": 8, "units": 928}
    assert summary | expected | {"terms": 35, "bound": None} == summary
    assert (round(summary["max_error"], 4), round(summary["rms_error"], 4)) == (0.0044, 0.0023)
    assert mdcnn.load("a.json").parameters._asdict() == summary["parameters"]


def test_values_may_start_with_a_minus(run):
    run("build --profile -t^2 --direction -3,4 --depth 200 --out a.json")
    assert mdcnn.load("a.json")([[-0.3, 0.4]]) == pytest.approx(-0.25, abs=1e-4)


def test_sweep_errors_fall_and_save_as_csv(run):
    rows = json.loads(run("sweep --target runge --depth 100 --json --out a.csv").out)
    assert rows[-1]["depth"] == 100 and rows[-1]["max_error"] < rows[0]["max_error"] / 100
    np.testing.assert_allclose(
        pd.read_csv("a.csv")["max_error"], [row["max_error"] for row in rows]
    )


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("compare --target sine --terms 9 --out a.tex", b"%"),
        ("compare --target sine --terms 9 --out a.pdf", b"%PDF"),
        ("build --target franke --terms 4 --out a.png", b"\x89PNG"),
        ("sweep --target abs --terms 9 --out a.svg", b"<svg"),
    ],
)
@pytest.mark.slow(keep=2)
def test_ending_picks_the_format(run, tmp_path, line, start):
    assert "(measured)" in (text := run(line).out) or "  measured" in text
    assert (tmp_path / line.split()[-1]).read_bytes().startswith(start)


@pytest.mark.parametrize(
    "line",
    [
        "build --profile 'exp(-t^2) |t|' --direction 1,-2 --fit best --accuracy 0.01",
        "train --target gaussian --dim 3 --depth 3 --steps 2 --seed 4",
        "train --target runge --fine-tune --architecture mdcnn-compact --terms 6 --steps 2",
    ],
)
def test_recorded_settings_reproduce_the_network(run, tmp_path, line):
    run(f"{line} --out a.json")
    settings = mdcnn.load("a.json").settings
    run(recipes.command(settings).removeprefix("mdcnn") + " --out b.json")
    scope = {}
    exec(recipes.python(settings), scope)
    first = (tmp_path / "a.json").read_bytes()
    assert (
        first == (tmp_path / "b.json").read_bytes() == network_file.to_json(scope["result"].network)
    )


def test_predict_matches_columns_by_name(run):
    frame = pd.read_csv(EXAMPLES["throw"].path)
    frame.to_csv("old.csv", index=False)
    frame.iloc[:, [1, 0]].to_csv("new.csv", index=False, sep=";", decimal=",")
    run("build --table old.csv --terms 8 --out a.json")
    predicted = pd.read_csv(io.StringIO(run("predict a.json new.csv").out))["prediction"]
    np.testing.assert_allclose(predicted, mdcnn.load("a.json")(frame.iloc[:, :2]))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build --target sine --dim 8 --depth 5", "choose 10 or more"),
        ("build --target sine --depth 1000000000", "10,000"),
        ("build --target sine --depth many", "--depth"),
        ("build --target sine --accuracy nan", "accuracy"),
        ("build --target sine --direction 0,0 --depth 9", "direction"),
        ("build --target nothing --depth 9", "gaussian"),
        ("build --target franke --dim 3 --depth 9", "choose 2"),
        ("build --formula 9^9^9^9 --depth 9", ""),
        ("build --formula x999999 --depth 9", "x128"),
        ("build --profile 1/(t-1/3) --depth 9", "bound"),
        ("build --depth 9", "exactly one"),
        ("build --table missing.csv --depth 9", "missing.csv"),
        ("sweep --target sine", ".csv"),
        ("train --target sine --depth 9000 --channels 64", "limit"),
        ("frobnicate", "--help"),
    ],
)
def test_bad_input_gets_one_sentence_and_touches_no_file(run, tmp_path, line, cause):
    (tmp_path / "a.json").write_text("mine")
    out, err = run(f"{line} --out a.json", status=2)
    assert out == "" and cause in err and err.count("\n") == 1
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.json", "mine")]


@pytest.mark.parametrize(
    ("platform", "number"), [("linux", errno.EPIPE), ("win32", errno.EINVAL)], ids=str
)
@pytest.mark.parametrize("output", ["text", b"bytes"])
def test_a_closed_pipe_ends_quietly_and_no_other_fault_does(platform, number, output, monkeypatch):
    def fail(*_, number=number):
        raise OSError(number, "the system's words")

    def ends(work):
        pipe = SimpleNamespace(write=fail, buffer=SimpleNamespace(write=len), flush=fail)
        monkeypatch.setattr(
            cli, "sys", SimpleNamespace(platform=platform, stdout=pipe, stderr=None)
        )
        monkeypatch.setattr(mdcnn, "serve", work)
        return main(["serve"])

    assert ends(lambda: cli._write(output)) == 0
    with pytest.raises(OSError, match="system's words"):
        ends(lambda: fail(number=errno.EINVAL))
