"""Results as text for a terminal."""

from mdcnn.api import Report
from mdcnn.experiment.result import Result
from mdcnn.studies import verdicts


def text(outcome: Result | Report) -> str:
    return _result(outcome) if isinstance(outcome, Result) else _report(outcome)


def _result(found: Result) -> str:
    facts = verdicts.facts(found)
    width = max(len(name) for name, _, _ in facts)
    problem = found.problem
    assert problem is not None
    lines = [f"{found.label} for {problem.label}", verdicts.closeness(found), ""]
    lines += [f"{name:{width}}  {value:>10}  {kind}" for name, value, kind in facts]
    return "\n".join([*lines, "", *found.all_notes]).rstrip()


def _report(rows: Report) -> str:
    from mdcnn.studies.comparison import Comparison
    from mdcnn.studies.report import readable, side_by_side

    source = rows.source
    notes = dict.fromkeys(note for row in rows for note in row["notes"])
    if source.terms is None:
        shown = ("terms", "depth", "max_error", "rms_error", "bound")
        table_text = readable(rows, shown).drop(columns="Network").to_string(index=False)
        return "\n".join([table_text, "", *notes]).rstrip()
    comparison = Comparison(source.problem, source.plan, source.terms)
    table_text = side_by_side(rows).to_string(index=False)
    return "\n".join(
        [*verdicts.smallest(comparison.outlines(), "stored"), "", table_text, "", *notes]
    )
