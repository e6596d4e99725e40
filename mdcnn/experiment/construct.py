"""Fit, build and measure."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mdcnn import engine
from mdcnn.architectures import ARCHITECTURES
from mdcnn.errors import InputError
from mdcnn.experiment import compiled, search
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem, Solution
from mdcnn.experiment.result import Construction, Fitted, Result
from mdcnn.experiment.spec import Spec
from mdcnn.fitting import even
from mdcnn.text import at_most, plural

_CUT_SHORT = "With more terms, round-off would spoil this construction, so it has fewer."


def construct(problem: Problem, spec: Spec, nearest: bool = False) -> Result:
    """With `nearest`, a size or accuracy out of reach gives the nearest network, with a note."""
    key = (problem.key, spec, nearest)
    make = compiled.construct if ARCHITECTURES[spec.architecture].from_formula else _construct
    result = problem.cache.get(key, lambda: replace(make(problem, spec, nearest), key=key))
    if result.shortfall and not nearest:
        raise InputError(f"{result.shortfall.removesuffix('.')}, so ask for that or more.")
    return result


def _construct(problem: Problem, spec: Spec, nearest: bool) -> Result:
    plan = Plan.of(problem, spec)
    engine.start()
    start = time.perf_counter()
    make = _build_nearest if nearest else build
    notes: tuple[str, ...] = ()
    if problem.dataset and not (spec.depth or spec.terms or spec.accuracy):
        result = make(problem, plan, plan.most_terms())  # validation chooses among all sizes
    elif spec.accuracy is None:
        terms, notes = plan.terms_for(spec, nearest)
        result = make(problem, plan, terms)
    else:
        result = _build_to_accuracy(partial(make, problem, plan), problem, plan, spec.accuracy)
    assert result.fitted
    if notes or result.shortfall or _CUT_SHORT in result.notes:  # record what was built instead
        spec = replace(spec, depth=None, accuracy=None, terms=result.fitted.allowed)
        if Plan.of(problem, spec) != plan:
            spec = replace(spec, fit=plan.method.name)
    return replace(
        result,
        network=problem.labelled(result.network, {"command": "build"} | spec.given),
        notes=notes + result.notes,
        seconds=time.perf_counter() - start,
    )


def build(problem: Problem, plan: Plan, terms: int, refit: bool = True) -> Result:
    """A network of at most `terms` terms. Without `refit`, a table's never sees its test rows."""
    engine.start()
    start = time.perf_counter()
    result = _from_solution(problem, plan, problem.solve(plan.method, terms), terms, refit)
    return replace(result, seconds=time.perf_counter() - start)


def interpolant(problem: Problem, n: int, filter_size: int = 3) -> Result:
    """Theorem 6's network for exactly the paper's N, even where a smaller N is better."""
    plan, terms = Plan.of(problem, Spec(filter_size=filter_size)), 2 * n + 3
    ridge = problem.target and problem.target.ridge
    assert ridge

    def compute() -> Result:
        fit, bound = even.interpolate(problem.domain, ridge, n), even.sharp_bound(ridge, n)
        return _from_solution(problem, plan, Solution(fit, bound=bound), terms)

    return problem.cache.get((problem.key, "interpolant", n, filter_size), compute)


def _from_solution(
    problem: Problem, plan: Plan, solution: Solution, terms: int, refit: bool = True
) -> Result:
    fit, architecture = solution.tested, plan.architecture
    network = tested = architecture.build(fit, plan.layout)
    errors = problem.measure(tested, fit, plan.method.seed)
    if refit and solution.refit:
        fit = solution.refit()
        network = architecture.build(fit, plan.layout)
    bound = solution.bound and solution.bound + architecture.round_off(fit, network)
    return Result(
        network,
        plan.name,
        architecture.label,
        problem,
        errors,
        tested=None if network is tested else tested,
        construction=Construction(Fitted(plan, terms, fit), bound),
        notes=architecture.notes(plan.layout) + solution.notes,
        cache=problem.cache,
    )


def _build_nearest(problem: Problem, plan: Plan, terms: int) -> Result:
    """Where round-off defeats a construction, as it can Zhou's, build a smaller one."""
    try:
        return build(problem, plan, terms)
    except InputError:
        fewer = min(problem.solve(plan.method, terms).tested.terms - 1, round(0.9 * terms))
        if fewer < search.least_terms(plan.method):
            raise
    result = _build_nearest(problem, plan, fewer)
    return replace(result, notes=tuple(dict.fromkeys((_CUT_SHORT, *result.notes))))


def _build_to_accuracy(
    make: Callable[[int], Result], problem: Problem, plan: Plan, accuracy: float
) -> Result:
    most = plan.most_terms()
    terms, reason = problem.smallest(plan.method, accuracy, most)
    result = make(terms)
    errors = result.errors
    assert errors is not None and result.score is not None
    if errors.fitting is not None and errors.fitting <= accuracy < errors.max:
        # The sum meets it and the network does not, so ask the sum to leave room for round-off.
        room = accuracy - 2 * (errors.round_off or 0.0)
        other = make(problem.smallest(plan.method, room, most)[0])
        result = min(result, other, key=lambda each: each.score or 0.0)
        reason = search.ROUND_OFF
    if (result.score or 0.0) <= accuracy:
        return result
    if _CUT_SHORT in result.notes:
        reason = "round-off defeats this construction"
    reason = reason or f"the limit of {plan.passed_limit(most + 1)} binds first"
    assert result.construction and result.fit
    shortfall = (
        f"An accuracy of {accuracy:g} is out of reach, because {reason}; the best reached is "
        f"{at_most(result.score or 0.0, 3)}, with {plural(result.fit.terms, 'term')}."
    )
    return replace(result, construction=replace(result.construction, shortfall=shortfall))
