"""The three studies as panels: an ablation, a sweep and a race."""

from mdcnn.panels import Context, View
from mdcnn.studies import conclusions
from mdcnn.studies.findings import Findings, trials_among
from mdcnn.studies.trials import ABLATE, RACE, VARY
from mdcnn.text import compared, number
from mdcnn.views.train.panels import TRAIN
from mdcnn.views.why import figures

FOLDS = {
    ABLATE: "What is each ingredient worth?",
    VARY: "Sweep one number",
    RACE: "Race against the rivals",
}
_NAMES = {ABLATE: "ablation", VARY: "samples", RACE: "race"}  # as scene files hold them
_KEYS = {
    ABLATE: "Each dot is one seed (a random start), and the band is the design's own spread. "
    "A difference within the spread is called none.",
    VARY: "A line is the median over the seeds, and its band is their spread.",
    RACE: "Each line is one seed's best network so far. One that ends early had stopped improving.",
}


def view(findings: Findings, context: Context) -> View:
    """It has a sentence once every run has finished."""
    spec, sentences = findings.study.spec, conclusions.verdict(findings)
    if spec.command != RACE:
        figure = figures.of(findings)
    else:
        errors = context.constructed.errors if findings.study.problem.fits else None
        figure = figures.race(findings, errors.rms if errors else None)
        if errors and sentences:
            best = min(outcome.error for outcome in findings.measured)
            sentences.append(
                f"The best is {compared(best, errors.rms)} the constructed network's typical "
                f"error, {number(errors.rms)}."
            )
    named = [f"Your design is {spec.design}."] if spec.design else []
    caption = " ".join([*named, _KEYS[spec.command], *conclusions.notes(findings)])
    recipe = findings.study.recipe if spec.design and spec.command != RACE else None
    return View(" ".join(sentences), (figure,), caption, recipe=recipe)


def _add(command: str) -> None:
    def finished(context: Context) -> Findings | None:
        if not (context.problem and trials_among(context.runs, command)):
            return None
        findings = Findings.among(context.problem, context.runs, command)
        return findings if findings.is_complete else None

    @TRAIN.panel(_NAMES[command], figures.TITLES[command], finished, FOLDS[command])
    def panel(context: Context) -> View:
        findings = finished(context)
        assert findings
        return view(findings, context)


for _command in FOLDS:
    _add(_command)
