"""The command and the Python lines that make again what is on the page."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from mdcnn.experiment.problem import Problem
from mdcnn.studies import recipes
from mdcnn.table_choices import READING
from mdcnn.ui import show

_OF_THE_FILE = {*READING, "dates"} - {"missing", "not_missing"}


def draw(recipe: Mapping[str, Any], problem: Problem | None) -> None:
    if recipes.command(recipe) is None:
        return
    out, local = recipes.output(recipe), _is_local()
    # However mdcnn was installed, the Python that serves this page has it. The PATH may not.
    program = (Path(sys.executable).as_posix(), "-m", "mdcnn") if local else ("mdcnn",)
    advice = f"To make this again, run either of these. Each writes {out}."
    if not local:
        advice += " They need mdcnn on your computer; in a clone, type python3 run.py for mdcnn."
    show.caption(advice)
    if "table" in recipe:
        recipe = _with_table(recipe, problem, local)
    st.code(recipes.command(recipe, out, program), "bash", wrap_lines=True)
    st.code(recipes.python(recipe, out), "python", wrap_lines=True)


def _is_local() -> bool:
    """Is the visitor at this computer? Behind a proxy only the browser's address tells."""
    host = urlsplit(st.context.url or "").hostname
    return st.context.ip_address is None and host in (None, "localhost", "127.0.0.1", "::1")


def _with_table(recipe: Mapping[str, Any], problem: Problem | None, local: bool) -> dict[str, Any]:
    """Offer the table's file, and return the recipe that reads it."""
    from mdcnn.tables.examples import TABLE_EXAMPLES

    table, name = (
        problem.dataset.table if problem and problem.dataset else None,
        str(recipe["table"]),
    )
    if table and table.example:  # its name is enough
        return dict(recipe)
    data = table.data if table else None
    for path in (example.path for example in TABLE_EXAMPLES.values() if local):
        if path.name == name and path.read_bytes() == data:
            return {**recipe, "table": path.as_posix()}
    if table and data is None:  # from a scene, which holds the rows as read and not their file
        name, data = f"{Path(name).stem}-rows.csv", table.frame.to_csv(index=False).encode()
        recipe = {key: value for key, value in recipe.items() if key not in _OF_THE_FILE}
        recipe = {**recipe, "decimal": "point"}
    show.caption(f"Run it in the folder that holds {name}.")
    if data:
        help_text = "The table as the command expects it, in case you do not have it as a file."
        icon = ":material/download:"
        st.download_button("The table", data, name, help=help_text, on_click="ignore", icon=icon)
    return {**recipe, "table": name}
