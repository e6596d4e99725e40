"""Compile a target's formula to an accuracy or within a depth, then build and measure it."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mdcnn import engine, limits, progress
from mdcnn.architectures import ARCHITECTURES, DEEP, Layout
from mdcnn.deep.linear import size
from mdcnn.deep.program import LEAST_CHANNELS, Program, stages_of
from mdcnn.errors import InputError
from mdcnn.experiment.measure import measure_rippled
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Construction, Result
from mdcnn.experiment.spec import Spec
from mdcnn.targets.target import Target
from mdcnn.targets.typed import has_positions
from mdcnn.text import at_most, listing, plural

_FINEST = 1e-14  # of the target's size


def construct(problem: Problem, spec: Spec, nearest: bool) -> Result:
    """With `nearest`, too small a depth gives the smallest network, with a note."""
    engine.start()
    start, notes = time.perf_counter(), list[str]()
    if spec.accuracy:
        program = for_accuracy(problem, spec)
    elif spec.depth:
        fitting = _within(problem, spec, spec.depth)
        program = min(fitting or [smallest := next(ladder(problem, spec))], key=_shortfall)
        if not fitting:
            small = f"Depth {spec.depth} is too small for this target"
            if not nearest:
                raise InputError(f"{small}; choose {len(smallest.layers)} or more.")
            notes.append(f"{small}, so this is the smallest network, with {len(smallest.layers)}.")
            spec = replace(spec, depth=len(smallest.layers))
    else:
        raise InputError("The size is missing; give a depth or an accuracy.")
    result = build(problem, spec, program)
    return replace(
        result,
        network=problem.labelled(result.network, {"command": "build"} | spec.given),
        notes=(*notes, *result.notes),
        seconds=time.perf_counter() - start,
    )


def build(problem: Problem, spec: Spec, program: Program) -> Result:
    architecture, target = ARCHITECTURES[spec.architecture], _target(problem, spec)
    network = architecture.build(program, layout(problem, spec))
    why_not = why_unproved(program, spec.accuracy)
    bound = None if why_not else program.error
    key = (problem.key, program.aim, layout(problem, spec), spec.seed, "errors")
    search = partial(
        measure_rippled, network, target, spec.seed, None if program.unproved else program.error
    )
    return Result(
        network,
        spec.architecture,
        architecture.label,
        problem,
        problem.cache.get(key, search),  # the dense network computes the same
        construction=Construction(program, bound),
        notes=tuple(filter(None, [why_not, _written_out(program, target)])),
        cache=problem.cache,
    )


def layout(problem: Problem, spec: Spec) -> Layout:
    return Layout(problem.domain.dim, False, spec.filter_size, spec.channel_count)


def why_unproved(program: Program, accuracy: float | None) -> str | None:
    if program.unproved:
        return f"No accuracy can be proved, because {program.unproved}. The errors are measured."
    if accuracy is None or program.error <= accuracy:
        return None
    reason = "of the round-off of 64-bit arithmetic"
    if program.has_steep_point:
        reason = "the formula turns vertical, as a root does at 0, which magnifies round-off"
    elif (
        program.error < 30 * program.aim
        and program.aim > 30 * accuracy
        and len(program.layers) > 1000
    ):
        reason = "the network would pass the limits on its size"
    return (
        f"An accuracy of {accuracy:g} cannot be proved, because {reason}. The least that can is "
        f"{at_most(program.error)}, with {plural(len(program.layers), 'layer')}."
    )


def _written_out(program: Program, target: Target) -> str | None:
    assert target.expression
    if program.stages.terms or target.dim < 2 or not has_positions(target.expression):
        return None
    why = "a term reads more than x[i] and its neighbours"
    if stages_of(target, True).terms:
        why = "all at once they would need more channels"
    return f"The positions are worked through one by one, which takes more layers, since {why}."


def for_accuracy(problem: Problem, spec: Spec) -> Program:
    """The shallowest that is proved to meet it, or else the one with the least bound."""
    assert spec.accuracy
    width, magnitude = _scale(problem, spec)
    # Layers are whole, so a bound is mostly well below its aim, and a looser aim may do.
    aim = 1.5 * max(spec.accuracy, _FINEST * magnitude)
    tried: list[Program] = []
    while len(tried) < 6 and (program := _compiled(problem, spec, aim)):
        if program.error <= spec.accuracy or (program.unproved and aim < spec.accuracy):
            return program
        tried.append(program)
        if len(tried) > 2 and program.error > 0.8 * tried[-3].error:  # only round-off is left
            break
        aim *= max(0.66 * min(spec.accuracy / program.error, 1.0), 0.05)
    aim = tried[0].aim if tried else aim
    while aim < width and not any(each.error < 1.5 * each.aim for each in tried):
        aim *= 10 if tried else 1000  # a coarser one has less round-off, and may be within limits
        tried += filter(None, [_compiled(problem, spec, aim)])
    return min(tried, key=lambda each: each.error) if tried else next(ladder(problem, spec))


def _within(problem: Problem, spec: Spec, depth: int) -> list[Program]:
    """Those of the ladder that fit, and others between and just beyond the last of them."""
    fitting = [each for each in ladder(problem, spec) if len(each.layers) <= depth]
    aims = [float(f"{each.aim * share:.0e}") for each in fitting[-2:] for share in (0.5, 0.2)]
    finer = filter(None, (_compiled(problem, spec, aim) for aim in aims))
    return fitting + [each for each in finer if len(each.layers) <= depth]


def ladder(problem: Problem, spec: Spec) -> Iterator[Program]:
    """A program for each digit, until round-off stops them or they are past the spec's depth."""
    width, magnitude = _scale(problem, spec)
    powers = range(math.ceil(math.log10(width)), math.floor(math.log10(_FINEST * magnitude)), -1)
    aims = [float(f"1e{power - 1}") for power in powers] or [width]
    for done, aim in enumerate(aims):
        progress.report(done / len(aims), f"Compiling for an accuracy of {aim:g}")
        if (program := _compiled(problem, spec, aim)) is None:
            if not done:
                raise InputError(
                    f"The formula needs more than {limits.LAYERS.most:,} layers or "
                    f"{limits.CELLS.most:,} cells; give it more channels or fewer inputs."
                )
            return
        yield program
        if program.error > 30 * aim or len(program.layers) > (spec.depth or math.inf):
            return


def _shortfall(program: Program) -> float:
    """A jump's ramp is not in the error, but is as wide as the aim."""
    return max(program.error, program.aim * bool(program.unproved))


def _compiled(problem: Problem, spec: Spec, aim: float) -> Program | None:
    """None if it would pass a limit."""
    target, shape = _target(problem, spec), layout(problem, spec)

    def compute() -> Program | None:
        try:
            program = Program.of(target, aim, shape.channels, shape.filter_size)
            ARCHITECTURES[DEEP].outline(shape, program).check_limits()
        except InputError:
            return None
        return program

    return problem.cache.get((problem.key, aim, shape), compute)


def _scale(problem: Problem, spec: Spec) -> tuple[float, float]:
    """The range of the target's values, and their size."""
    span = stages_of(_target(problem, spec), True).main.outputs[0].span
    magnitude = max(size(span), 1e-200)
    return max(span[1] - span[0], _FINEST * magnitude), magnitude


def _target(problem: Problem, spec: Spec) -> Target:
    if not (problem.target and problem.has_formula):
        others = [name for name, a in ARCHITECTURES.items() if not (a.from_formula or a.ridge_only)]
        raise InputError(
            f"{spec.architecture} compiles a formula, and a "
            f"{'table' if problem.dataset else 'Python function'} has none; choose "
            f"{listing(others, 'or')}."
        )
    if spec.channel_count < LEAST_CHANNELS:
        raise InputError(
            f"{spec.architecture} needs a memory, a total and two hinges; "
            f"give {LEAST_CHANNELS} channels or more."
        )
    return problem.target
