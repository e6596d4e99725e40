"""What the page says around the studies."""

from mdcnn.studies.trials import ABLATE, RACE, VARY, Study
from mdcnn.text import plural

NOUNS = {ABLATE: "ablation", VARY: "sweep", RACE: "race"}
INVITATIONS = {
    ABLATE: "Take one ingredient at a time out of your design, train again, and see what is lost.",
    VARY: "Train your design and its rivals again and again, changing only one number.",
    RACE: "Which kind of network learns this best? All start from random weights.",
}


def effort(plan: Study) -> str:
    """What a press of the button starts."""
    assert plan.seconds
    return (
        f"{plural(plan.count, 'network')}, with {plural(plan.spec.seeds, 'seed')}: about "
        f"{plan.count * plan.seconds:.0f} seconds."
    )
