"""What the editor is sent at each moment of a run."""

from typing import Any

from mdcnn.setting_fields import declared
from mdcnn.text import number, plural, share_text
from mdcnn.training import Snapshot, Status
from mdcnn.views.editor import frames
from mdcnn.views.train import wording
from mdcnn.views.train.designing import stacks_of
from mdcnn.views.train.runs import LiveRun, Setup
from mdcnn.views.train.state import TrainingState

_CONDITIONS = ("samples", "noise", "method", "seed")  # besides its design, what sets a run apart


def frame(
    training: TrainingState, run: LiveRun, snapshot: Snapshot, status: Status
) -> dict[str, Any]:
    notes, tuned = wording.alerts(status, snapshot), run.setup.tuned
    if tuned and tuned.construction:
        notes += wording.about_constructed(tuned, snapshot)
        if run is training.kept and training.result and snapshot.best.step and not run.playing:
            notes += filter(None, [wording.largest(training.result, tuned)])
    moment = frames.weights(snapshot.network, run.probe) | frames.progress(snapshot)
    return moment | {"key": str(hash(run.setup.key)), "notes": notes} | tried(training, run.setup)


def tried(training: TrainingState, setup: Setup, is_readable: bool = True) -> dict[str, Any]:
    """The runs on this problem, in the order in which they began."""
    problem = setup.problem
    trials = sorted(t for t in training.tried.values() if t.run.setup.problem.key == problem.key)
    specs = [trial.run.setup.spec for trial in trials]
    varied = [name for name in _CONDITIONS if len({getattr(spec, name) for spec in specs}) > 1]
    rows = []
    for place, run, _ in trials:
        start, spec, error = run.setup.tuned, run.setup.spec, run.snapshot.best.test
        labels = {name: declared(type(spec))[name].label.lower() for name in varied}
        details = [plural(run.snapshot.steps, "step")]
        details += (f"{label} {getattr(spec, name)}" for name, label in labels.items())
        rows.append(
            {
                "number": place,
                "name": f"{run.setup.name}, fine-tuned" if start else str(run.setup.design),
                "details": ", ".join(details),
                "stored": stacks_of(run.setup).stored,
                "error": error,
                "score": f"{share_text(error)} wrong" if problem.classes else number(error),
                "isShown": is_readable and run.setup.key == setup.key,
            }
        )
    return {"tried": rows}
