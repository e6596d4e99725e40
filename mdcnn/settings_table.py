"""The dashboard's settings. Each field is a link's key, a scene's field and a control."""

from collections import ChainMap
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mdcnn import limits
from mdcnn.architectures import PAPER
from mdcnn.architectures.compact_sum import LEAST_CHANNELS
from mdcnn.experiment.spec import FITS, SIZES, Spec, TargetSpec
from mdcnn.experiment.trained import TrainSpec
from mdcnn.limits import Limit
from mdcnn.setting_fields import declared, like, setting
from mdcnn.studies.comparison import COSTS
from mdcnn.studies.trials import STUDIES, Repeats, Swept
from mdcnn.targets.gallery import GALLERY
from mdcnn.targets.profiles import DEFAULT_ALPHA
from mdcnn.targets.sobolev import DEFAULT_SMOOTHNESS
from mdcnn.text import read_short_list
from mdcnn.training import DEFAULT_SAMPLES, KINDS

FORMULA, TABLE, AUTOMATIC = "formula", "table", "auto"
TUNE = "tune"  # train the constructed network further
OWN_TARGETS: dict[str, Any] = {TABLE: "My table", FORMULA: "My formula"}
KEEPS = {"first": "Keep the first", "last": "Keep the last", "all": "Keep all"}

_slider = partial(setting, slider=True, width=300)


def _filter(default: str, label: str, help_text: str, width: int) -> Any:
    rule = partial(read_short_list, 1, 4)  # what fits a phone
    return setting(default, label, f"{help_text} Give 1 to 4 numbers.", rule, width=width)


@dataclass(frozen=True)
class NetworkSettings:
    """Those that decide the sidebar's network."""

    target: str = like(TargetSpec, "sine", rule=ChainMap(OWN_TARGETS, GALLERY))
    formula: str = setting(
        "exp(-4t^2) cos(8t)",
        "Formula",
        "Use `t` for a ridge function, as in `|t - 0.3|`; or `x1`, `x2`, … (or `x`, `y`, `z`) "
        "for any function of inputs from −1 to 1, as in `sin(3x) y^2`. "
        "`mean(x[i]^2)` runs over all inputs. LaTeX can be pasted.",
    )
    dim: int = like(TargetSpec, 5)
    direction: str = like(TargetSpec, "")
    alpha: float = like(TargetSpec, DEFAULT_ALPHA, help="Smaller makes the cusp sharper.")
    smoothness: float = like(TargetSpec, DEFAULT_SMOOTHNESS)
    holder: float | None = setting(
        None, "Your profile's alpha", "It goes with L.", limits.ALPHA, step=0.1, format="%g"
    )
    lipschitz: float | None = like(TargetSpec, None)
    example: str = setting("", "Examples to learn from", "One of the project's own tables.")
    architecture: str = like(Spec, PAPER)
    size: str = setting(
        "depth",
        "Set the size by",
        "Give a budget of layers or terms, or give an accuracy and get the smallest network.",
        SIZES,
    )
    depth: int = like(Spec, 24)
    terms: int = like(Spec, 24)
    accuracy: float = like(Spec, 0.01)
    best_size: bool = True  # a table's size is chosen on its rows, and the three above are not used
    fit: str = like(Spec, AUTOMATIC, rule={AUTOMATIC: "Automatic"} | FITS)
    filter_size: int = like(Spec, 3)
    channels: int | None = like(Spec, None, rule=replace(limits.CHANNELS, low=LEAST_CHANNELS))
    seed: int = like(Spec, 0)


@dataclass(frozen=True)
class TrainSettings:
    """Those that decide a run, with the sidebar's."""

    # These three have no controls. Where a link gives no design, they give a shape.
    train: str = setting("mdcnn", "", "", KINDS | {TUNE: "Constructed"})
    train_layers: int = setting(6, "", "", replace(limits.DEPTH, high=200))
    train_channels: int = setting(4, "", "", limits.CHANNELS)
    design: str = like(TrainSpec, "")
    method: str = like(TrainSpec, "auto")
    samples: int = like(TrainSpec, DEFAULT_SAMPLES)
    noise: float = like(TrainSpec, 0.0)


@dataclass(frozen=True)
class PageSettings:
    """Those that decide only what a page draws."""

    # Overview. Inputs are counted from 1.
    across: int = setting(1, "Across", "The input that varies across the maps.", limits.DIMENSION)
    up: int = setting(2, "Up", "The input that varies up the maps.", limits.DIMENSION)

    # Layers
    layer: int = setting(
        0,  # leaves the choice to the page
        "Layer",
        "The layer where the player stands. Type a number to go straight there.",
        replace(limits.DEPTH, low=0),
    )
    raw: bool = False  # cells with their offsets in
    along: float = setting(
        0.3,
        "Move the input, t",
        "Where the input lies along the ridge. The target depends on nothing else.",
        Limit("position", -1.0, 1.0, whole=False),
    )
    moved: int = setting(
        1, "Input to move", "The others stay where you left them.", limits.DIMENSION
    )
    point: str = ""  # such as "2:-0.5,3:1": inputs and their places in their ranges, from -1 to 1
    # For a signal, an image or classes. An example or a cell of 0 is left to the page.
    specimen: int = setting(0, "", "The example on show.", Limit("example", 0, 100))
    shift: int = setting(0, "", "How far it is slid.", replace(limits.GRID, low=-limits.GRID.high))
    cell: int = setting(0, "", "The picked cell of the layer.", replace(limits.CELLS, low=0))

    # Errors
    against: str = setting(
        "size", "", "What the leading chart varies.", {"size": "Size", "dimension": "Dimension"}
    )

    # Compare
    cost: str = setting(
        "stored",
        "Smallest by",
        "Parameters are memory; units are work; depth is layers; the widest layer is room.",
        COSTS,
    )
    yarotsky: bool = setting(
        False,
        "Include Yarotsky's network",
        "It is so much larger that the bars then need a log scale.",
    )

    # Train
    study: str = setting("", "", "The study whose fold a link opens.", {"": "None"} | STUDIES)
    race_seeds: int = setting(3, "Seeds", declared(Repeats)["seeds"].help, limits.SEEDS)
    run_seconds: float | None = setting(
        None,
        "Seconds each",
        declared(Repeats)["seconds"].help + " On a busy computer the wait is longer.",
        Limit("number of seconds", 0.1, 20.0, whole=False),
        step=0.5,
        format="%g",
        placeholder="automatic",
    )
    over: str = like(Swept, "samples")
    values: str = like(Swept, "", control={"placeholder": "a usual range"})

    # Paper
    signal: str = setting(
        "1, 2, 5, 5, 3, 2",
        "Input",
        "The numbers that enter the network. Give 2 to 8 numbers.",
        partial(read_short_list, 2, 8),
        width=190,
    )
    filter_a: str = _filter(
        "1, -1", "Filter 1", "Its first number weighs a cell, and the next the one before.", 120
    )
    filter_b: str = _filter("-1, 1", "Filter 2", "Makes channel 2.", 120)
    filter_c: str = _filter("1", "Filter on channel 1", "How layer 2 reads it. Try 1, 2.", 160)
    filter_d: str = _filter("1", "Filter on channel 2", "How layer 2 reads it. Try 1, 2.", 160)
    keep: str = setting(
        "first",
        "Downsampling",
        "A filter gives more sums than there were cells. The paper keeps the first or the "
        "last; keeping all widens the network.",
        KEEPS,
        width=170,
    )
    image: str = setting(
        "1, 3, 2, 0, 5, 1, 4, 2, 6",
        "Image",
        "Nine pixels, row by row.",
        partial(read_short_list, 9, 9),
        width=220,
    )
    image_filter: str = setting(
        "2, -1, 1, 1",
        "Its filter",
        "Four taps, row by row.",
        partial(read_short_list, 4, 4),
        width=150,
    )
    lemma_taps: int = _slider(
        3,
        "Taps in a filter",
        "Longer filters gather more inputs in each layer, so need fewer layers.",
        replace(limits.FILTER_SIZE, high=4),
    )
    lemma_n: int = _slider(
        4,
        "Fineness N",
        "The points lie 1/N apart, from −1 to 1. Lemmas 14 and 16 share it.",
        Limit("N", 1, 32),
    )
    lemma_layer: int = _slider(
        7,
        "Layer",
        "Step through the lemma's 2N + 4 layers.",
        limits.DEPTH,
        most=lambda settings: 2 * settings.lemma_n + 4,
    )
    theorem_accuracy: float = _slider(
        0.05,
        "Error allowed",
        "The largest error that you can accept.",
        replace(limits.ACCURACY, low=1e-4, high=1.0),
        stops=[float(f"{digit}e{power}") for power in range(-4, 0) for digit in (1, 2, 5)],
        format_func="{:g}".format,
    )
    square_layers: int = _slider(
        2, "Layers of folding", "Each divides the error again.", Limit("number of layers", 1, 4)
    )
    sawtooth_folds: int = _slider(
        5, "Folds", "Each takes one layer, and doubles the strokes.", Limit("number of folds", 2, 8)
    )
    claim_dim: int = _slider(
        4,
        "Inputs",
        "How many inputs the targets of these checks have.",
        replace(limits.DIMENSION, low=2, high=16),
    )
    claim_terms: int = _slider(
        33,
        "ReLU terms",
        "The size of the ReLU sum that every network computes. Some verdicts turn on it.",
        replace(limits.TERMS, low=5, high=65),
        step=2,
    )
