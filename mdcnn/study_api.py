"""The commands that train many networks, to find out why a design works."""

from dataclasses import dataclass

from mdcnn import files
from mdcnn.commands import Given, TableSpec, problem_of, takes
from mdcnn.errors import InputError
from mdcnn.experiment.spec import TargetSpec
from mdcnn.experiment.trained import SAMPLE_SETTINGS, SHAPE_SETTINGS, TrainSpec
from mdcnn.experiment.unused import refuse_unused
from mdcnn.setting_fields import refuse_others
from mdcnn.studies.findings import Findings
from mdcnn.studies.study_report import StudyReport
from mdcnn.studies.trials import ABLATE, VARY, Repeats, Study, Swept


@dataclass(frozen=True)
class Ablate(Repeats, TrainSpec, TableSpec, TargetSpec):
    """The settings of `ablate`."""


@dataclass(frozen=True)
class Vary(Swept, Ablate):
    """The settings of `vary`."""


@takes(Ablate)
def ablate(given: Given) -> StudyReport:
    """Train a design with and without each ingredient, and measure what each is worth.

    They are channels, weight sharing, locality, downsampling, depth and ReLU.
    """
    return _report(ABLATE, given)


@takes(Vary)
def vary(given: Given) -> StudyReport:
    """Train a design and its rivals at several values of one number."""
    over = Swept.of(given).over
    if over in SAMPLE_SETTINGS and over in given:
        raise InputError(f"The setting {over} is the one that varies; give values instead.")
    return _report(VARY, given)


def _report(command: str, given: Given) -> StudyReport:
    problem, rest = problem_of(given)
    refuse_others(rest, rest.keys() - (SAMPLE_SETTINGS if problem.dataset else ()))
    trained = TrainSpec.of(rest)
    for name in SHAPE_SETTINGS if trained.design else ():
        if name in rest:
            raise InputError(f"The settings design and {name} each choose the network; give one.")
    asked = rest | {"command": "train"}
    refuse_unused(asked, problem, lambda: trained.shape.outline(problem.domain.dim))
    study = Study.of(problem, trained, **rest, command=command)
    return StudyReport(Findings(study, study.train()), files.located(given.get("table")))
