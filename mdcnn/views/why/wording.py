"""What the page says around the studies."""

from math import ceil

from mdcnn.studies.findings import Findings
from mdcnn.studies.trials import ABLATE, RACE, VARY, Study
from mdcnn.text import plural
from mdcnn.training import Status
from mdcnn.views.train import wording as run_wording

NOUNS = {ABLATE: "ablation", VARY: "sweep", RACE: "race"}
SHORTCUTS = {ABLATE: "Why it works", VARY: "Sweep a number"}
INVITATIONS = {
    ABLATE: "Take six ingredients out of your design, one at a time, train again, and see what is "
    "lost: channels, weight sharing (one filter for every place), locality (reading neighbours), "
    "downsampling (skipping cells), depth and ReLU.",
    VARY: "Train your design and its rivals again and again, changing only one number: the "
    "samples, the noise, the channels, the taps or the depth.",
    RACE: "Which kind of network learns this best? All start from random weights.",
}


def effort(plan: Study) -> str:
    """What a press of the button starts."""
    assert plan.seconds
    return (
        f"It trains {plural(plan.count, 'network')} over {plural(plan.spec.seeds, 'seed')}, in "
        f"about {plural(ceil(plan.count * plan.seconds), 'second')}."
    )


def from_scratch(plan: Study) -> str:
    return f"This network has the design {plan.spec.design}, which is trained from random weights."


def progress(findings: Findings, status: Status) -> str:
    done = sum(run.ended not in (None, "stopped") for run in status.snapshots.values())
    return f"{run_wording.state(status)} {done} of {findings.study.count} networks are done."


def set_aside(plan: Study) -> str:
    return f"The last one, for {plan.problem.label}, is kept until you start another."
