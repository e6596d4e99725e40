"""Overview's answer in a few plain words, and the figures behind it."""

from collections.abc import Iterable, Mapping

from mdcnn.architectures import ARCHITECTURES, PAPER
from mdcnn.experiment.grades import Grades
from mdcnn.experiment.measure import Errors
from mdcnn.experiment.result import Result
from mdcnn.experiment.rivals import Rival
from mdcnn.studies import table_verdict, verdicts
from mdcnn.text import at_most, number, percent, plural, share_text

WHAT_THIS_IS = "See how a convolutional network imitates a curve, or your data, layer by layer."
WAYS_IN = {  # by page: an icon, a title and what happens there
    "layers": (
        "animation",
        "Watch a proof become a network",
        "Each layer adds one bend to a line.",
    ),
    "train": ("construction", "Design and train one", "Stack layers, then press Play."),
    "overview": ("upload_file", "Bring your own data", "A spreadsheet, signals or pictures."),
}
_SMALL = 0.05  # of the target's spread: an error that hardly shows on a chart


def answer(result: Result) -> tuple[str, str]:
    """The headline and its evidence. For classes, this is what is known before the rivals run."""
    if result.grades:
        return about_classes(result.grades), ""
    if result.saved:
        return _as_saved(result.saved.figures), verdicts.closeness(result)
    if result.errors is None:
        return verdicts.closeness(result), ""
    if result.dataset:
        figures, conclusion = table_verdict.figures_and_conclusion(result)
        conclusion = conclusion or "there are too few rows to be sure"
        return f"{conclusion.capitalize()}.", f"With {_layers(result)}, it {figures}."
    return _headline(result, result.errors), _evidence(result, result.errors)


def about_classes(grades: Grades, others: Iterable[Rival] = ()) -> str:
    loses = any(grades.lead_over(other.grades) < 0 for other in others)
    return (
        f"The network is right on {share_text(grades.correct)} of the examples that it never saw"
        f"{', but a simpler rival does better' * loses}."
    )


def _as_saved(figures: Mapping[str, float]) -> str:
    if "correct" in figures:
        return f"When saved, it was right on {share_text(figures['correct'])} of its test rows."
    if "rms_error" in figures:
        return f"When saved, it was typically off by {number(figures['rms_error'], 3)}."
    return "This network was measured before it was saved."


def _layers(result: Result) -> str:
    return plural(len(result.network.layers), "layer")


def _headline(result: Result, errors: Errors) -> str:
    layers = _layers(result)
    if result.is_poor:
        reason = "is too small for" if result.construction else "has not learned"
        return f"Not close: with {layers}, the network {reason} the target."
    return (
        f"{_grade(errors)}: with {layers}, the network is within {at_most(errors.max)} "
        "of the target."
    )


def _grade(errors: Errors) -> str:
    if errors.spread <= 1e-12 * errors.max:  # a constant gives nothing to judge by
        return "On a flat target"
    if errors.max <= _SMALL * errors.spread:
        return "Very close"
    if errors.max <= 5 * _SMALL * errors.spread:
        return "Close"
    return "Close in most places" if errors.rms <= 2 * _SMALL * errors.spread else "Only roughly"


def _evidence(result: Result, errors: Errors) -> str:
    typical = number(errors.rms)
    if errors.spread > 1e-12 * errors.max:
        typical += f", or {percent(errors.rms / errors.spread)} of the target's spread"
    parts = [f"Largest error found {at_most(errors.max)} and typical error {typical} (measured)."]
    if result.bound is not None:
        parts.append(f"It can never exceed {at_most(result.bound)} (proved).")
    return " ".join(parts)


def about_the_drawing(result: Result) -> str:
    parts = [ARCHITECTURES[result.architecture].summary] if result.construction else []
    if result.network.outline.width > 1:
        parts.append(
            "Each strip is a channel: a list of numbers, bluer where larger. Each layer slides "
            "short filters (the wedges) along the channels before it."
        )
    else:
        parts.append("Each dot is a unit: one number, bluer where larger.")
    if result.problem and result.problem.is_ridge and result.network.dim > 1:
        parts.append(f"The target depends on just one mix of its {result.network.dim} inputs, t.")
        if result.architecture == PAPER and result.fit and result.fit.is_ridge:
            parts.append("Once t is found, one cell in each channel is enough; the rest stay 0.")
    return " ".join([*parts, "Point at the drawing to move the input."])
