"""Adding what is on the page as a scene."""

from collections.abc import Hashable
from dataclasses import replace

import streamlit as st

from mdcnn import limits
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.scenes import pictures
from mdcnn.scenes.scene import LEAD, RUN, Scene, private_tables, without_rows
from mdcnn.scenes.slides import slide
from mdcnn.text import listing
from mdcnn.training import Snapshot
from mdcnn.ui import scenes, session, show, train_desk


def draw(page: str, problem: Problem | None, shown: Result | None) -> None:
    """Call this after the page has run. `problem` is the sidebar's."""
    visitor = session.current()
    if shown is None and page not in ("paper", "train"):
        return
    scene = _on_show(page, problem, shown)
    offered = pictures.offered(pictures.Stage(scene))
    unfolded = [n for n, p in offered.items() if p.fold and st.session_state.get(f"fold: {p.fold}")]
    chart = st.selectbox(
        "Chart to show",
        list(offered),
        list(offered).index(unfolded[0] if unfolded else LEAD),
        format_func=lambda name: offered[name].title,
        help="A scene shows one of this page's charts, with the settings as they are now.",
    )
    st.text_area(
        "Caption",
        key="new caption",
        max_chars=limits.CAPTION.most,
        height=68,
        placeholder="What should they notice?",
        help="The heading that your audience reads. You can change it later.",
    )
    names = private_tables(scene)
    consent = f"rows of {names}"
    if names:
        help_text = (
            f"Anyone who gets your files could then read the rows of {show.plain(listing(names))}. "
            "Without them a scene can show the network's layers, which still tell the table's "
            "name, its column names and categories, and each column's range."
        )
        st.checkbox("Include the table's rows", key=consent, help=help_text)
    lacks_rows = bool(names and offered[chart].needs_rows and not st.session_state[consent])
    if lacks_rows:
        show.caption(
            "This chart is drawn from your rows. Include them, or show the network's layers."
        )

    def add() -> None:
        with visitor.attempt():
            made = _with_training(scene) if page == "train" else scene
            made = replace(made, chart=chart, caption=st.session_state["new caption"])
            if names and not st.session_state.get(consent):
                if offered[chart].needs_rows:  # the tick may have gone since the page was drawn
                    return
                made = without_rows(made, made.network or shown)
            slide(made)  # refuses now, and not in front of an audience
            scenes.append([made])
            st.session_state["new caption"] = ""
            st.session_state[consent] = False  # each scene needs its own consent

    st.button(
        "Add this view",
        on_click=add,
        disabled=lacks_rows,
        icon=":material/add:",
        width="stretch",
        help="Keep this chart, its settings and any trained, loaded or pinned network as a scene.",
    )


def _on_show(page: str, problem: Problem | None, shown: Result | None) -> Scene:
    visitor = session.current()
    scene = Scene(page, visitor.settings)
    if page == "paper":
        return scene
    if problem and problem.table and not (shown and shown.origin == "loaded"):
        scene = replace(scene, table=problem)
    if page == "train":
        return replace(scene, runs=_finished_studies(problem))
    assert shown
    pinned = visitor.pinned if page in ("errors", "compare") else None
    return replace(scene, network=None if shown.plan else shown, pinned=pinned)


def _finished_studies(problem: Problem | None) -> dict[Hashable, Snapshot]:
    desk, runs = session.current().training, dict[Hashable, Snapshot]()
    for study in desk.studies.values() if desk and problem else ():
        status = study.job.poll()
        if problem and study.setup.problem.key == problem.key and study.is_complete(status):
            runs |= status.snapshots
    return runs


def _with_training(scene: Scene) -> Scene:
    """The run as it stands at the click, which may be long after the page was drawn."""
    desk, stage = session.current().training, pictures.Stage(scene)
    assert desk and stage.problem
    trainee = desk.trainee(train_desk.setup_of(scene.settings, stage.problem, stage.constructed))
    snapshot = trainee.snapshot
    result = replace(trainee.result(at_rest=False), label=trainee.glimpse(snapshot).label)
    # A snapshot would keep its whole run in memory.
    runs = {**scene.runs, RUN: snapshot}
    kept = {name: replace(run, build=lambda: result.network) for name, run in runs.items()}
    return replace(scene, network=result, runs=kept)
