"""What a finished study shows, in plain sentences."""

from collections.abc import Iterator

from mdcnn.design.switches import SWITCHES
from mdcnn.studies.findings import Findings, Outcome
from mdcnn.studies.trials import ABLATE, RACE, VARY
from mdcnn.studies.variants import KNOBS, OWN, TOO_LARGE
from mdcnn.text import listing, number, plural

EFFECTS = {1: "helps", 0: "none", -1: "hurts"}  # of an ingredient, by the design's lead without it
_SLOWER = 3


def verdict(findings: Findings) -> list[str]:
    """Nothing, until every run has finished."""
    if not findings.is_complete:
        return []
    spec = findings.study.spec
    sentences = {ABLATE: _ablation, RACE: _race, VARY: _sweep}[spec.command](findings)
    sentences += ["One seed can be luck, so try more."] * (spec.seeds == 1)
    return [sentence[0].upper() + sentence[1:] for sentence in sentences]


def effect(findings: Findings, outcome: Outcome) -> str | None:
    """Of the ingredient that this variant lacks, once that is known."""
    own = findings.own()
    if not (findings.is_complete and own and outcome.runs and outcome.variant.name in SWITCHES):
        return None
    return EFFECTS[findings.lead(own, outcome)]


def notes(findings: Findings) -> list[str]:
    """What a reader of the figures must know, from how the runs were kept fair."""
    study, spec = findings.study, findings.study.spec
    budget = [plural(spec.steps, "step")] if spec.steps else []
    budget += [f"{study.seconds:g} s of processor time"] if study.seconds else []
    found = [f"Every network had the same examples and up to {listing(budget, 'or')}."]
    if any(findings.was_cut_short(o) for o in findings.measured if o.variant.name == OWN):
        found.append("The design was still improving fast at the end, so try a larger budget too.")
    found += [note for outcome in findings.outcomes for note in _about(findings, outcome)]
    return list(dict.fromkeys(found)) if spec.design else []


def _about(findings: Findings, outcome: Outcome) -> Iterator[str]:
    variant, own = outcome.variant, findings.own(outcome.variant.value)
    subject = _the(variant.title)
    where = "" if variant.value is None else f" with {_values(findings, [outcome])}"
    if variant.status == TOO_LARGE:
        cause = variant.reason.split(";")[0]
        yield f"There is no run of {subject}{where}: {cause[0].lower()}{cause[1:]}."
    if any(run.ended == "diverged" for run in outcome.runs):
        yield f"A run of {subject}{where} diverged; its best earlier weights count."
    if not (own and outcome.runs and own.variant.design and variant.design):
        return
    ours, theirs = own.runs[0].method, outcome.runs[0].method
    if ours != theirs and variant.design.lacking != "relu":  # any optimiser finds the best line
        yield (
            f"The design was trained by {ours} and {subject} by {theirs}, which may explain part "
            "of the gap."
        )
    if variant.name in SWITCHES and effect(findings, outcome) == "helps":
        light, heavy = map(findings.study.problem.blueprint, (own.variant.design, variant.design))
        if (times := heavy.multiplications / light.multiplications) > _SLOWER:
            yield (
                f"Part of the gap is speed: {subject} takes {number(times)} times the "
                "multiplications (counted)."
            )


def _the(name: str) -> str:
    if name == OWN:
        return name.lower()
    return f"the {name if name.isupper() else name[0].lower() + name[1:]}"


def _ablation(findings: Findings) -> list[str]:
    own, scale = findings.own(), findings.scale
    assert own
    ranked = sorted(findings.measured, key=lambda outcome: -outcome.error)
    helps, level, hurts = (
        [each for each in ranked if effect(findings, each) == name] for name in EFFECTS.values()
    )

    def nouns(outcomes: list[Outcome], joint: str = "and") -> str:
        return listing([SWITCHES[each.variant.name].noun for each in outcomes], joint)

    def change(outcome: Outcome) -> str:
        way = "rises" if scale.shown(outcome.error) > scale.shown(own.error) else "falls"
        figures = f"from {scale.text(own.error)} to {scale.text(outcome.error)}"
        return f"without it, the {scale.noun} {way} {figures} (measured)."

    if not (helps or hurts):
        return [
            f"No ingredient makes a clear difference here: the design's {scale.noun} is "
            f"{scale.text(own.error)} (measured), and every change is within the spread."
        ]
    sentences = []
    if helps:
        first, *others = helps
        sentences.append(
            f"{nouns([first])} {'is worth most' if others else 'helps'}: {change(first)}"
        )
        if others:
            sentences.append(f"{nouns(others)} also help{'s' * (len(others) == 1)}.")
    sentences += [f"{nouns([each])} hurts here: {change(each)}" for each in reversed(hurts)]
    if level:
        sentences.append(f"{nouns(level)} make{'s' * (len(level) == 1)} no clear difference.")
    return sentences


def _race(findings: Findings) -> list[str]:
    scale = findings.scale
    best, *others = sorted(findings.measured, key=lambda outcome: outcome.error)
    level = [_the(each.variant.name) for each in others if not findings.lead(best, each)]
    winner = _the(best.variant.name)
    opening = f"{listing([winner, *level])} finish level" if level else f"{winner} wins"
    figures = [f"{scale.text(o.error)} for {_the(o.variant.name)}" for o in (best, *others)]
    kind = "median " * (findings.study.spec.seeds > 1) + scale.noun
    return [f"{opening}: the {kind} is {listing(figures)} (measured)."]


def _sweep(findings: Findings) -> list[str]:
    own = [each for each in findings.measured if each.variant.name == OWN]
    rivals = [each for each in findings.measured if each.variant.name != OWN]
    sentences = _against_rivals(findings, own, rivals) if rivals else []
    sentences += _trend(findings, own)
    if findings.study.spec.over == "samples":
        sentences += _savings(findings, own, rivals)
    return sentences


def _against_rivals(findings: Findings, own: list[Outcome], rivals: list[Outcome]) -> list[str]:
    scale = findings.scale
    beside = {each: [r for r in rivals if _value(r) == _value(each)] for each in own}
    closest = {each: min(beside[each], key=lambda rival: rival.error) for each in own}
    ahead = [each for each in own if all(findings.lead(each, r) > 0 for r in beside[each])]
    behind = [each for each in own if findings.lead(each, closest[each]) < 0]

    def where(outcomes: list[Outcome]) -> str:
        return "throughout" if len(outcomes) == len(own) else f"with {_values(findings, outcomes)}"

    sentences = []
    if ahead:
        widest = max(ahead, key=lambda each: scale.gap(closest[each].error, each.error))
        rival = closest[widest]
        gap = scale.gap_text(rival.error, widest.error)
        most = f"With {_values(findings, [widest])} it" if len(ahead) > 1 else "It"
        sentences.append(f"Your design beats every rival {where(ahead)}.")
        sentences.append(f"{most} leads the nearest, {_the(rival.variant.name)}, by {gap}.")
    for name in dict.fromkeys(closest[each].variant.name for each in behind):
        beaten = [each for each in behind if closest[each].variant.name == name]
        sentences.append(f"{_the(name)} beats your design {where(beaten)}.")
    return sentences or ["Neither your design nor its rivals are clearly ahead anywhere."]


def _trend(findings: Findings, own: list[Outcome]) -> list[str]:
    scale, first, last = findings.scale, own[0], own[-1]
    best = min(own, key=lambda each: each.error)
    # The first that is as good as the best
    enough = next(each for each in own if not findings.lead(best, each))
    is_peak = enough is not first and findings.lead(enough, last) > 0
    named = dict.fromkeys([first, *[enough] * is_peak, last])
    figures = [f"{scale.text(each.error)} with {_values(findings, [each])}" for each in named]
    sentences = [f"The design's {scale.noun} is {listing(figures)} (measured)."]
    if enough is not last and findings.study.spec.over != "noise":
        sentences.append(f"Beyond {_values(findings, [enough])} there is no clear gain.")
    return sentences


def _savings(findings: Findings, own: list[Outcome], rivals: list[Outcome]) -> list[str]:
    """How few samples the design needs to match its rivals, or else whether it has too few."""
    scale, first = findings.scale, own[0]
    if rivals:
        best = min(rivals, key=lambda each: each.error)
        match = next((each for each in own if each.error <= best.error), None)
        if match and _value(match) < _value(best) and findings.lead(own[-1], best) > 0:
            few, many = _values(findings, [match]), _values(findings, [best])
            return [f"From {few} it does as well as the best rival does from {many}."]
    if first.error > 2 * first.training_error and findings.lead(own[-1], first) > 0:
        return [
            f"It learns {_values(findings, [first])} by heart: on those its "
            f"{scale.noun.removeprefix('test ')} is {scale.text(first.training_error)}."
        ]
    return []


def _value(outcome: Outcome) -> float:
    return outcome.variant.value or 0.0


def _values(findings: Findings, outcomes: list[Outcome]) -> str:
    """Such as "4 and 8 channels"."""
    knob = KNOBS[findings.study.spec.over]
    *others, last = map(_value, outcomes)
    return listing([*map(knob.short, others), knob.text(last)])
