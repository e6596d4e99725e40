"""A study's runs racing in the background, each with the same time."""

from dataclasses import replace

from mdcnn import limits
from mdcnn.settings import Settings
from mdcnn.studies import trials
from mdcnn.studies.findings import Findings
from mdcnn.training import Status
from mdcnn.views.train.runs import Setup, WatchedJob


def planned(command: str, setup: Setup, settings: Settings) -> trials.Study:
    """What the settings ask for, with fewer seeds or seconds if one job cannot hold them."""
    asked = {"command": command, "seeds": settings.race_seeds, "seconds": settings.run_seconds}
    if command == trials.VARY:
        asked |= {"over": settings.over, "values": settings.values.strip() or None}
    plan = trials.Study.of(setup.problem, setup.spec, **asked)
    each = plan.count // plan.spec.seeds
    seeds = max(min(plan.spec.seeds, limits.JOB_RUNS.most // each), 1)
    seconds = plan.spec.seconds and min(
        plan.spec.seconds, limits.JOB_SECONDS.most // (each * seeds)
    )
    return replace(plan, spec=replace(plan.spec, seeds=seeds, seconds=seconds))


class Study(WatchedJob):
    def __init__(self, setup: Setup, plan: trials.Study) -> None:
        super().__init__(setup, plan.runs(), plan.seconds)
        self.plan = plan

    def findings(self, status: Status) -> Findings:
        return Findings(self.plan, status.snapshots)

    def is_complete(self, status: Status) -> bool:
        return self.findings(status).is_complete
