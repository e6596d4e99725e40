"""What `ablate` and `vary` return: a study's findings as rows, tables and a verdict."""

from pathlib import Path
from typing import TYPE_CHECKING

from mdcnn.design.switches import SWITCHES
from mdcnn.experiment.rivals import LINEAR
from mdcnn.studies import conclusions
from mdcnn.studies.findings import Findings, Outcome
from mdcnn.studies.report import Report
from mdcnn.studies.sweeps import Summary
from mdcnn.studies.trials import ABLATE, VARY
from mdcnn.studies.variants import IDLE, KNOBS, TOO_LARGE, Variant

if TYPE_CHECKING:  # slow to load
    import pandas as pd


class StudyReport(Report):
    """A row for each variant. Its error, or its share right, is the median over the seeds."""

    def __init__(self, findings: Findings, sources: tuple[Path, ...] = ()) -> None:
        study, notes = findings.study, conclusions.notes(findings)
        rows = [
            _summary(findings, outcome) | {"notes": [*notes, *study.problem.notes]}
            for outcome in findings.outcomes
        ]
        super().__init__(rows, study.problem, None, study.recipe, sources)
        self.findings = findings

    def verdict(self) -> tuple[str, ...]:
        return tuple(conclusions.verdict(self.findings))

    def numbers(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self, dtype=object).drop(columns=["by_seed", "notes"])

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame([_cells(self.findings, each) for each in self.findings.outcomes])

    def document(self) -> "pd.DataFrame":
        return self.table()


def label(variant: Variant) -> str:
    switch = SWITCHES.get(variant.name)
    return switch.label if switch else variant.name


def worth(findings: Findings, outcome: Outcome) -> str:
    """What the ingredient that this variant lacks does, in a few words."""
    effect, own = conclusions.effect(findings, outcome), findings.own()
    if not (effect and own):
        return {IDLE: "does not apply", TOO_LARGE: TOO_LARGE}.get(outcome.variant.status, "")
    if effect == "none":
        return "no clear difference"
    return f"{effect}, by {findings.scale.gap_text(outcome.error, own.error)}"


def _summary(findings: Findings, outcome: Outcome) -> Summary:
    variant, scale, spec = outcome.variant, findings.scale, findings.study.spec
    row: Summary = {"network": variant.name}
    if spec.command == ABLATE:
        row = {"without": variant.name if variant.name in SWITCHES else None}
    if spec.command == VARY:
        value = variant.value or 0.0
        row[spec.over] = int(value) if KNOBS[spec.over].limit.whole else value
    shown = [scale.shown(error) for error in outcome.errors]
    row |= {
        "status": variant.status,
        "design": variant.design and str(variant.design),
        "lacking": (variant.design and variant.design.lacking) or None,
        "stored": variant.stored,
        scale.key: scale.shown(outcome.error) if shown else None,
        "least": min(shown, default=None),
        "most": max(shown, default=None),
        "training": scale.shown(outcome.training_error) if shown else None,
        "by_seed": shown,
    }
    if spec.command == ABLATE:
        row |= {"effect": conclusions.effect(findings, outcome), "reason": variant.reason or None}
    return row


def _cells(findings: Findings, outcome: Outcome) -> dict[str, str]:
    variant, scale, spec = outcome.variant, findings.scale, findings.study.spec
    is_ablation = spec.command == ABLATE
    cells = {"Without" if is_ablation else "Network": label(variant)}
    if is_ablation and variant.name not in SWITCHES:
        cells["Without"] = "Nothing"
    if spec.command == VARY:
        cells[KNOBS[spec.over].label] = KNOBS[spec.over].short(variant.value or 0.0)
    ends = [scale.text(error) for error in sorted(outcome.errors, key=scale.shown)]
    gap = "…" if findings.study.trials_of(variant) else "–"
    cells[f"{scale.title} (measured)"] = scale.text(outcome.error) if ends else gap
    if spec.seeds > 1:
        cells[f"Over {spec.seeds} seeds"] = f"{ends[0]} to {ends[-1]}" if ends else gap
    if is_ablation:
        cells["The ingredient"] = worth(findings, outcome)
    cells["Parameters (counted)"] = f"{variant.stored:,}" if variant.stored else "–"
    return cells | {"Design": _design(variant)}


def _design(variant: Variant) -> str:
    """Its line, or else what a line cannot say."""
    if variant.design is None:
        return variant.reason
    if variant.name == LINEAR:
        return "a weighted sum of the inputs"
    lacking = variant.design.lacking
    return f"the same, {SWITCHES[lacking].becomes}" if lacking else str(variant.design)
