"""Results as text for a terminal."""

from mdcnn.experiment import rivals
from mdcnn.experiment.result import Result
from mdcnn.studies import class_verdict, verdicts
from mdcnn.studies.report import Report
from mdcnn.studies.study_report import StudyReport


def text(outcome: Result | Report) -> str:
    return _result(outcome) if isinstance(outcome, Result) else _report(outcome)


def against_rivals(outcome: Result | Report) -> str:
    """Of a classifier. Its rivals have to be trained, so this comes after the rest."""
    if not (isinstance(outcome, Result) and outcome.grades):
        return ""
    return class_verdict.against_rivals(outcome.grades, rivals.class_rivals(outcome))


def _result(found: Result) -> str:
    facts = verdicts.facts(found)
    width = max(len(name) for name, _, _ in facts)
    problem = found.problem
    assert problem is not None
    lines = [f"{found.label} for {problem.label}", verdicts.closeness(found), ""]
    lines += [f"{name:{width}}  {value:>10}  {kind}" for name, value, kind in facts]
    return "\n".join([*lines, "", *found.all_notes]).rstrip()


def _report(report: Report) -> str:
    table = report.table().to_string(index=False)
    has_verdict = report.comparison or isinstance(report, StudyReport)
    verdict = [*report.verdict(), ""] if has_verdict else []
    return "\n".join([*verdict, table, "", *report.notes]).rstrip()
