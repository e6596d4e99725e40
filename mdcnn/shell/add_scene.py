"""Adding what is on the page as a scene."""

from collections.abc import Hashable
from dataclasses import replace

import streamlit as st

from mdcnn import limits
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.panels import LEAD, RUN, Context
from mdcnn.scenes.scene import Scene, private_tables, without_rows
from mdcnn.scenes.slides import offered_by, slide
from mdcnn.shell import scene_list
from mdcnn.text import listing
from mdcnn.training import Snapshot
from mdcnn.ui import folds, session, show
from mdcnn.views.train import designing, state
from mdcnn.views.train.runs import Setup


def draw(page: str, context: Context) -> None:
    """Call this after the page has run."""
    visitor, shown = session.current(), show.shown().result
    if shown is None and page not in ("paper", "train"):
        return
    scene = _on_show(page, context, shown)
    offered = offered_by(scene)
    unfolded = [n for n, p in offered.items() if p.fold and st.session_state.get(folds.key(p.fold))]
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
            "Anyone who gets your files, or uses this browser before you delete the scene, could "
            f"then read the rows of {show.plain(listing(names))}. "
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
            scene_list.talk().add([made])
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


def _on_show(page: str, context: Context, shown: Result | None) -> Scene:
    scene = Scene(context.settings, page)
    if page == "paper":
        return scene
    if not (shown and shown.origin == "loaded"):
        scene = replace(scene, table=context.table)
    if page == "train":
        return replace(scene, runs=_finished_studies(context.problem))
    pinned = context.pinned if page in ("errors", "compare") else None
    # Settings alone give a construction again, but training may not give the very same weights.
    network = shown if shown and not shown.construction else context.network
    return replace(scene, network=network, pinned=pinned)


def _finished_studies(problem: Problem | None) -> dict[Hashable, Snapshot]:
    runs: dict[Hashable, Snapshot] = {}
    for study in state.current().studies.values():
        status = study.job.poll()
        if problem and study.setup.problem.key == problem.key and study.is_complete(status):
            runs |= status.snapshots
    return runs


def _with_training(scene: Scene) -> Scene:
    """The run as it stands at the click, which may be long after the page was drawn."""
    run = state.current().run(Setup.of(designing.in_hand(state.current(), scene)))
    snapshot = run.snapshot
    result = replace(run.result(at_rest=False), label=run.preview(snapshot).label)
    # A snapshot would keep its whole run in memory.
    runs = {**scene.runs, RUN: snapshot}
    kept = {name: replace(each, build=lambda: result.network) for name, each in runs.items()}
    return replace(scene, network=result, runs=kept)
