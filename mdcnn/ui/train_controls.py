"""The Train page's buttons and settings."""

import streamlit as st

from mdcnn.experiment.problem import Problem
from mdcnn.settings import TUNE
from mdcnn.studies.train_live import Trainee, is_over
from mdcnn.training import KINDS, METHODS
from mdcnn.ui import controls, session
from mdcnn.ui.train_desk import Desk

_STARTS = {name: f"{label}, from scratch" for name, label in KINDS.items()}
_STARTS[TUNE] = "Fine-tune the sidebar's"


def buttons(desk: Desk, trainee: Trainee) -> None:
    visitor, over = session.current(), is_over(trainee.poll())

    def train(one_step: bool) -> None:
        with visitor.attempt():  # the queue may be full
            desk.train(trainee, visitor.settings, one_step)

    def reset() -> None:
        visitor.showing_own = visitor.showing_own and visitor.own is not desk.result
        desk.reset()

    if trainee.playing:
        label, icon, action = "Pause", "pause", trainee.pause
    else:
        label, icon, action = "Play", "play_arrow", lambda: train(False)
    st.button(
        label,
        on_click=action,
        disabled=over,
        type="primary",
        icon=f":material/{icon}:",
        width=96,
        help="Train until it stops improving. You can pause at any time.",
    )
    st.button(
        "Step",
        on_click=train,
        args=(True,),
        disabled=over,
        icon=":material/skip_next:",
        help="Take one step of training, then pause.",
    )
    st.button(
        "Restart",
        on_click=reset,
        disabled=not trainee.begun,
        icon=":material/replay:",
        help="Reset this network to the weights that it started with.",
    )


def network() -> None:
    start = session.current().settings.train
    help_text = (
        "An **MDCNN** has several channels and keeps its width. A **DCNN** has one channel and "
        "widens. An **FNN** connects every cell to every cell. **Fine-tuning** starts from the "
        "network that the sidebar constructs."
    )
    controls.choice("Network to train", "train", _STARTS, help=help_text, width=215)
    if start == TUNE:
        return
    help_text = (
        "The depth of the network that learns. The sidebar's Depth belongs to the constructed "
        "network, which this one is measured against."
    )
    controls.number("Layers to train", "train_layers", help=help_text, width=140)
    if start != "dcnn":
        label = "Cells a layer" if start == "fnn" else "Channels"
        help_text = "More give each layer more room, and make each step slower."
        controls.number(label, "train_channels", help=help_text, width=140)


def more(problem: Problem) -> None:
    start = session.current().settings.train
    with st.container(horizontal=True):
        help_text = (
            "Ours chooses the starting weights and the steps with care. Plain Adam is the stock "
            "recipe: give it 24 layers to see how a deep, narrow network fails."
        )
        controls.choice("Method", "method", METHODS, help=help_text, width=215)
        if start not in (TUNE, "fnn"):
            help_text = "How many neighbouring cells a filter reads, here and in the sidebar."
            controls.number("Taps in a filter", "filter_size", help=help_text, width=140)
        help_text = "Chooses the examples and the starting weights. It is the sidebar's Seed too."
        controls.number("Random seed", "seed", help=help_text, width=140)
    if problem.dataset is not None:
        return
    left, right = st.columns(2, gap="medium")
    with left:
        counts = [2**power for power in range(3, 17)]
        help_text = "How many examples of the target the network may learn from."
        controls.stops("Samples", "samples", counts, format_func="{:,}".format, help=help_text)
    with right:
        noise("Noise")


def noise(label: str, width: int | str = "stretch") -> None:
    shares = [0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0]
    help_text = "Random error added to each example, as a share of the target's spread."
    controls.stops(label, "noise", shares, format_func=_share, help=help_text, width=width)


def _share(share: float) -> str:
    return f"{100 * share:.12g}%"


def seconds(label: str) -> None:
    help_text = "Processor time for each network. On a busy computer the wait is longer."
    controls.number(label, "run_seconds", help=help_text, width=170)


def seeds() -> None:
    help_text = "How often to repeat the race from other random weights, to see how much is luck."
    controls.number("Seeds", "race_seeds", help=help_text, width=140)
