"""What the shell shows: its paths to a local visitor alone, and a link's formula as typed."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from mdcnn import files
from mdcnn.tables.examples import EXAMPLES


def page():
    from mdcnn.shell import reproduce
    from mdcnn.ui import session, table_controls

    session.current().change(target="table", example="taxi")
    problem = table_controls.active().problem(0)
    reproduce.draw(problem.settings | {"command": "build"}, problem)


@pytest.mark.parametrize(
    ("address", "url", "local"),
    [
        (None, "http://localhost:8501", True),
        ("192.0.2.7", "http://localhost:8501", False),
        (None, "https://proxy.example/mdcnn", False),
    ],
)
def test_paths_are_for_the_local_visitor(address, url, local, monkeypatch):
    monkeypatch.setattr(st, "context", SimpleNamespace(ip_address=address, url=url))
    app = AppTest.from_function(page, default_timeout=30).run()
    shown = "".join(code.value for code in app.code)
    for path in (Path(sys.executable), EXAMPLES["taxi"].path):
        assert (path.as_posix() in shown) == local
    assert shown.startswith("mdcnn build --table taxi.csv") != local
    assert len(app.get("download_button")) == (not local)


def test_a_links_bad_formula_stays_in_its_box():
    app = AppTest.from_file(files.app_folder() / "app.py", default_timeout=60)
    app.query_params.update(target="formula", formula="sin(x")
    app.run()
    assert "sin(x" in [box.value for box in (*app.text_input, *app.text_area)]


def refusing_button():
    import streamlit as st

    from mdcnn import shell
    from mdcnn.ui import session

    shell.run()
    st.button("Refuse", on_click=lambda: session.current().change(signal="one"))


def test_a_refusal_without_a_control_floats_until_it_is_closed():
    app = AppTest.from_function(refusing_button, default_timeout=60).run()
    for label, errors in (("Refuse", 1), ("Close", 0)):
        next(button for button in app.button if button.label == label).click().run()
        assert len(app.error) == errors
