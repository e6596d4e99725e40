"""How well a network names classes, in plain words."""

from mdcnn.experiment import rivals
from mdcnn.experiment.grades import Grades
from mdcnn.experiment.result import Result
from mdcnn.text import listing, plural, share_text

CALLED = {
    rivals.DENSE: "a dense network of equal size",
    rivals.LINEAR: "a linear model",
    rivals.COMMONEST: "always guessing the commonest class",
}


def share_right(grades: Grades) -> str:
    """The end of a sentence whose subject is the network."""
    low, high = map(share_text, grades.interval)
    rows = plural(len(grades.actual), "test row")
    return f"is right on {share_text(grades.correct)} of {rows} (measured; likely {low} to {high})"


def against_guessing(result: Result) -> str:
    """As `share_right`, with the one rival that needs no training."""
    assert result.grades and result.problem
    guess = rivals.commonest(result.problem)
    weak = ", so it has not learned the classes" * (result.grades.lead_over(guess) < 1)
    rival = f"{share_text(guess.correct)} for {CALLED[rivals.COMMONEST]}"
    return f"{share_right(result.grades)}, against {rival}{weak}"


def against_rivals(grades: Grades, others: dict[str, rivals.Rival]) -> str:
    """A gap counts only if the luck of the test rows does not explain it."""
    parts = []
    for lead, verb in ((-1, "loses to"), (0, "is level with"), (1, "beats")):
        named = [
            f"{CALLED[name]} ({share_text(other.grades.correct)})"
            for name, other in others.items()
            if grades.lead_over(other.grades) == lead
        ]
        parts += [f"It {verb} {listing(named)}."] if named else []
    return " ".join([f"This network {share_right(grades)}.", *parts])
