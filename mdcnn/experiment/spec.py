"""What the user asks for. The sidebar, the command line and Python all build these values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES, PAPER
from mdcnn.arrays import Array
from mdcnn.errors import InputError
from mdcnn.setting_fields import Checked, setting
from mdcnn.targets import gallery, typed
from mdcnn.targets.python_function import function_target
from mdcnn.targets.target import Target

FITS = {"even": "Even knots", "best": "Best found", "sampled": "Sampled"}
SIZES = {"depth": "Depth", "terms": "Terms", "accuracy": "Accuracy"}
_NAMING = ("target", "profile", "formula", "function")


@dataclass(frozen=True)
class TargetSpec(Checked):
    """A function to approximate, named by one of the first four settings."""

    target: str | None = setting(
        None, "Target", "The function that the network imitates.", gallery.GALLERY
    )
    profile: str | None = setting(None, "", "A ridge function on the unit ball, such as `sin(3t)`.")
    formula: str | None = setting(
        None, "Formula", "A function of x1..xd on [-1, 1]^d, such as `exp(-x1^2-x2^2)`."
    )
    function: Callable[[Array], ArrayLike] | None = setting(
        None, "", "A Python function from an (n, d) array in [-1, 1]^d to n values. It needs `dim`."
    )
    dim: int | None = setting(
        None, "Dimension", "How many inputs the function has.", limits.DIMENSION
    )
    direction: Sequence[float] | None = setting(
        None,
        "Direction",
        "The direction in which the ridge varies: one number for each input.",
        placeholder="such as 1, 2, 0",
    )
    alpha: float | None = setting(
        None,
        "Exponent alpha",
        "Smaller makes the cusp sharper. For a typed profile, it goes with L.",
        limits.ALPHA,
        slider=True,
        step=0.05,
    )
    lipschitz: float | None = setting(
        None,
        "Your profile's L",
        "Give both alpha and L to get Theorem 6's bound. They claim that "
        "∣g(u) − g(v)∣ ≤ L ∣u − v∣^alpha.",
        limits.LIPSCHITZ,
        step=1.0,
        format="%g",
    )
    smoothness: float | None = setting(
        None,
        "Smoothness",
        "Roughly how many derivatives the bump has. Theorem 9 needs more than d/2 + 2.",
        limits.SMOOTHNESS,
        slider=True,
        step=0.5,
        format="%g",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.given.keys() & _NAMING) != 1:
            raise InputError(
                "Give exactly one of a target, a profile, a formula, a function and a table."
            )
        for name in self.given.keys() - {*_NAMING, "dim", *self._applies()}:
            raise InputError(f"The setting {name} does not apply to this target; leave it out.")

    def _applies(self) -> set[str | None]:
        if self.target is None:
            return set() if self.profile is None else {"direction", "alpha", "lipschitz"}
        entry = gallery.GALLERY[self.target]
        return {entry.knob, "direction" if entry.family == "ridge" else None}

    def make(self) -> Target:
        (name,), settings = self.given.keys() & _NAMING, self.given
        makers: dict[str, Callable[..., Target]] = {
            "target": gallery.gallery_target,
            "profile": typed.profile_target,
            "formula": typed.formula_target,
            "function": function_target,
        }
        return makers[name](settings.pop(name), **settings)


@dataclass(frozen=True)
class Spec(Checked):
    """A network to construct. Give at most one of SIZES."""

    architecture: str = setting(PAPER, "Architecture", "The kind of network.", ARCHITECTURES)
    depth: int | None = setting(
        None,
        "Depth",
        "The most layers that the network may have. More layers leave less error.",
        limits.DEPTH,
    )
    terms: int | None = setting(
        None,
        "Terms",
        "The most ReLU terms that the network may add up. Each term is one bend.",
        limits.KNOTS,
    )
    accuracy: float | None = setting(
        None,
        "Accuracy",
        "Find the smallest network with no more than this largest error or, for a table, this "
        "RMS error on held-out rows.",
        limits.ACCURACY,
    )
    fit: str | None = setting(
        None,
        "Fit",
        "How the terms are found. The paper's proofs space knots evenly, or sample terms from "
        "the target's spectrum; a search does much better.",
        FITS,
    )
    filter_size: int = setting(
        3, "Filter size", "How many neighbouring cells a filter reads.", limits.FILTER_SIZE
    )
    channels: int | None = setting(
        None,
        "Channels",
        "More channels do more at once, so need fewer layers. There are 4, or 8 in a deep network.",
        limits.CHANNELS,
    )
    seed: int = setting(
        0, "Seed", "Chooses everything random in fitting, training and measuring.", limits.SEED
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.given.keys() & SIZES) > 1:
            raise InputError("Depth, terms and accuracy each set the size; give only one of them.")
        if self.depth is not None and ARCHITECTURES[self.architecture].fixed_depth:
            raise InputError(
                f"The depth of {self.architecture} is fixed; give terms or an accuracy instead."
            )
        for name in ("terms", "fit") if ARCHITECTURES[self.architecture].from_formula else ():
            if name in self.given:
                raise InputError(
                    f"The setting {name} does not apply, since {self.architecture} fits no terms; "
                    "give only a depth or an accuracy."
                )

    @property
    def channel_count(self) -> int:
        return self.channels or ARCHITECTURES[self.architecture].channels
