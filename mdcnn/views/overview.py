"""The target beside the network, and the network's shape."""

from mdcnn.architectures import ARCHITECTURES
from mdcnn.charts import curves, maps, networks, predictions
from mdcnn.charts.figure import Figure, row
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.result import Result
from mdcnn.studies import pictures, table_verdict, verdicts
from mdcnn.text import listing, plural
from mdcnn.views import View

_JOBS = {
    "sum": "finds t",
    "value": "carries it",
    "data": "carries the input",
    "term": "makes a bend",
    "terms": "makes several bends",
    "total": "adds the bends up",
}


def subject(result: Result) -> str:
    """The network and its target, in a line."""
    problem, inputs = result.problem, plural(result.network.dim, "input")
    if isinstance(problem, FunctionProblem):
        target = problem.target
        named = "" if target.label == target.formula else f"{target.label}: "
        return f"{result.label} · {named}{target.formula} · {inputs}"
    if problem and problem.dataset:
        return f"{result.label} · {problem.outcome} from {inputs} of {problem.label}"
    if outcome := result.network.outcome:
        table = (result.network.settings or {}).get("table", "a table")
        return f"{result.label} · {outcome} from {inputs} of {table}"
    return f"{result.label} · {inputs}"


def has_maps(result: Result) -> bool:
    problem = result.problem
    return result.network.dim > 1 and not (problem and (problem.is_ridge or problem.inputs))


def lead(result: Result, across: int = 1, up: int = 2) -> View:
    """`across` and `up` count inputs from 1."""
    sentence, problem = verdicts.closeness(result), result.problem
    if problem and problem.dataset:
        rows = table_verdict.test_rows(result, problem.dataset)
        spec = predictions.against_actual(problem.dataset.outcome)
        caption = (
            f"{table_verdict.dots_caption(result)} A perfect one would lie on the dashed line."
        )
        return View(sentence, (Figure("Predicted against actual", spec, {"rows": rows}),), caption)
    if not has_maps(result):
        return View(sentence, (section(result, 1),))
    axes = plane_axes(result.network.dim, across, up)
    titles = (result.input_names[axes[0]], result.input_names[axes[1]])

    is_slice = result.network.dim > 2
    worst = result.errors.worst if result.errors and is_slice else None

    def figures() -> tuple[Figure, ...]:
        grid = pictures.plane(result, axes)
        grids = dict.fromkeys(maps.TITLES if problem else ["network"], grid)
        if worst is not None:
            grids["error"] = pictures.plane(result, axes, worst)
        return tuple(maps.plane(grid, name, titles) for name, grid in grids.items())

    caption = "A slice, with the other inputs at the centre of their range." * is_slice
    if worst is not None:
        caption += " The last map is the parallel slice that holds the largest error."
    if result.network.outcome:
        caption = f"Its table's rows are not here, so this is the network alone. {caption}"
    return View(sentence, result.derived(("maps", axes), figures), caption)


def plane_axes(dim: int, across: int, up: int) -> tuple[int, int]:
    first, second = min(across, dim) - 1, min(up, dim) - 1
    return first, second if second != first else (first + 1) % dim


def section(result: Result, across: int) -> Figure:
    axis = min(across, result.network.dim) - 1
    name, data = result.derived(("section", axis), lambda: pictures.section(result, axis))
    spec = curves.approximation(name, pictures.target_of(result) is not None)
    return Figure("Target and network", spec, {"section": data})


def figure(result: Result) -> Figure:
    return row("Target and network", lead(result).figures)


def diagram(result: Result) -> View:
    blocks = result.derived("blocks", lambda: pictures.blocks(result.network))
    shape, lanes = result.network.outline, int(blocks["bottom"].max()) + 1
    spec = networks.diagram(
        tuple(sorted(set(blocks["role"]), key=lambda r: (r == "idle", r))), lanes
    )
    caption = "Each block is one channel, a row of numbers; the input enters on the left."
    if jobs := [f"“{role}” {job}" for role, job in _JOBS.items() if role in set(blocks["role"])]:
        caption += f" Here {listing(jobs)}."
    if len(blocks) < sum(stretch.layers * stretch.channels for stretch in shape.stretches):
        caption += " A sample of the blocks is drawn."
    if result.origin == "constructed":
        caption = f"{ARCHITECTURES[result.architecture].summary} {caption}"
    return View("", (Figure("Layers and channels", spec, {"blocks": blocks}),), caption)
