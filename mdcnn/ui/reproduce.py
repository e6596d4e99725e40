"""The command and the Python lines that make again what is on the page."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from mdcnn.experiment.problem import Problem
from mdcnn.ui import show, table_controls
from mdcnn.views import recipes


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
        recipe = {**recipe, **_table(str(recipe["table"]), problem, local)}
    st.code(recipes.command(recipe, out, program), "bash", wrap_lines=True)
    st.code(recipes.python(recipe, out), "python", wrap_lines=True)


def _is_local() -> bool:
    """Is the visitor at this computer? Behind a proxy only the browser's address tells."""
    host = urlsplit(st.context.url or "").hostname
    return st.context.ip_address is None and host in (None, "localhost", "127.0.0.1", "::1")


def _table(name: str, problem: Problem | None, local: bool) -> dict[str, str]:
    """Offer the table's file, and return the setting that names it."""
    from mdcnn.tables.examples import EXAMPLES

    table, own, data = problem and problem.table, table_controls.active(), None
    if own and own.table is table and own.example:
        path = EXAMPLES[own.example].path
        if local:
            return {"table": path.as_posix()}
        data = path.read_bytes()
    elif table:  # from a scene, which holds the rows that were used and not their file
        name, data = f"{Path(name).stem}-rows.csv", table.frame.to_csv(index=False).encode()
    show.caption(f"Run it in the folder that holds {name}.")
    if data:
        help_text = "The table as the command expects it, in case you do not have it as a file."
        icon = ":material/download:"
        st.download_button("The table", data, name, help=help_text, on_click="ignore", icon=icon)
    return {"table": name}
