"""The target beside the network."""

from dataclasses import replace

from mdcnn.charts.figure import Figure
from mdcnn.experiment import rivals
from mdcnn.experiment.result import Result
from mdcnn.panels import LEAD, Context, Page, View
from mdcnn.studies import plot_points, table_verdict
from mdcnn.views.editor.charts import stacks
from mdcnn.views.overview import charts, maps, wording
from mdcnn.views.verdict import views as verdict

OVERVIEW = Page("Overview", "How close does the network get?")
_MOST_EFFECTS = 12


def has_maps(result: Result) -> bool:
    problem = result.problem
    is_drawn_otherwise = problem and (problem.is_ridge or problem.dataset)
    return result.network.dim > 1 and _is_a_surface(result) and not is_drawn_otherwise


def _is_a_surface(result: Result) -> bool:
    """Does it mean something to draw its output while one or two inputs vary?"""
    return result.network.is_plain and bool(result.target or not result.network.grid)


def leads_with_layers(result: Result) -> bool:
    return not (result.dataset or _is_a_surface(result))


@OVERVIEW.panel(LEAD, "Target and network")
def lead(context: Context) -> View:
    result = context.result
    if result.grades:
        standing, others = verdict.standing(result), rivals.class_rivals(result).values()
        headline = wording.about_classes(result.grades, others)
        return replace(standing, sentence=headline, evidence=standing.sentence)
    sentence, evidence = (context.verdict, "") if context.verdict else wording.answer(result)
    return replace(_pictures(context), sentence=sentence, evidence=evidence)


def _pictures(context: Context) -> View:
    result, problem = context.result, context.result.problem
    if leads_with_layers(result):
        return layers_and_channels(context)
    if problem and problem.dataset:
        rows = table_verdict.test_rows(result, problem.dataset)
        spec = charts.against_actual(problem.dataset.outcome)
        caption = (
            f"{table_verdict.dots_caption(result)} A perfect one would lie on the dashed line."
        )
        return View("", (Figure("Predicted against actual", spec, {"rows": rows}),), caption)
    if not has_maps(result):
        # Only a construction is sure to vary along the ridge alone, as its target does.
        may_hide = bool(result.errors and not result.construction and result.network.dim > 1)
        caption = "This is one line through the inputs. The largest error may lie off it."
        return View("", (section(result, 1),), caption * may_hide)
    axes = plane_axes(context)
    titles = (result.input_names[axes[0]], result.input_names[axes[1]])

    is_slice = result.network.dim > 2
    worst = result.errors.worst if result.errors and is_slice else None

    def figures() -> tuple[Figure, ...]:
        grid = plot_points.plane(result, axes)
        grids = dict.fromkeys(maps.TITLES if problem else ["network"], grid)
        if worst is not None:
            grids["error"] = plot_points.plane(result, axes, worst)
        return tuple(maps.plane(grid, name, titles) for name, grid in grids.items())

    caption = "A slice, with the other inputs at the centre of their range." * is_slice
    if worst is not None:
        caption += " The last map is the parallel slice that holds the largest error."
    if result.network.outcome:
        caption = f"Its table's rows are not here, so this is the network alone. {caption}"
    return View("", result.derived(("maps", axes), figures), caption)


def plane_axes(context: Context) -> tuple[int, int]:
    """The two inputs that the maps show, counted from 0."""
    dim, across, up = context.result.network.dim, context.settings.across, context.settings.up
    first, second = min(across, dim) - 1, min(up, dim) - 1
    return first, second if second != first else (first + 1) % dim


def section(result: Result, across: int) -> Figure:
    axis = min(across, result.network.dim) - 1
    name, data = result.derived(("section", axis), lambda: plot_points.section(result, axis))
    spec = charts.approximation(name, result.target is not None)
    return Figure("Target and network", spec, {"section": data})


@OVERVIEW.panel("diagram", "Layers and channels", fold=False, needs_rows=False)
def layers_and_channels(context: Context) -> View:
    caption = "Each plate is a channel: a list of numbers. A wedge is what one filter reads."
    return View("", (stacks(context.result.network),), caption)


@OVERVIEW.panel("section", "Along one input", lambda c: has_maps(c.result), fold=False)
def along_one_input(context: Context) -> View:
    return View("", (section(context.result, context.settings.across),))


def _has_columns(context: Context) -> bool:
    return bool(context.result.dataset) and not verdict.is_trained_only(context.result)


@OVERVIEW.panel("effects", "The effect of each input", _has_columns)
def input_effects(context: Context) -> View:
    from mdcnn.tables import effects  # the table reader is slow to load
    from mdcnn.tables.cautions import tied_columns
    from mdcnn.tables.wording import name_list

    result, dataset = context.result, context.result.dataset
    assert dataset
    found = result.derived("effects", lambda: effects(result.network, dataset))
    groups = found.groupby("input", sort=False)
    strongest = (
        (groups["prediction"].max() - groups["prediction"].min()).nlargest(_MOST_EFFECTS).index
    )
    scale = found["prediction"].agg(["min", "max"]).to_frame()
    figures = []
    for name in strongest:
        rows = groups.get_group(name)
        spec = charts.effect(name, dataset.outcome, bool(rows["category"].notna().any()))
        figures.append(Figure(f"Effect of {name}", spec, {"effect": rows, "scale": scale}))
    caption = "The mean prediction as one input changes and the others stay as in your rows."
    caption += f" The strongest {_MOST_EFFECTS} are drawn." * (groups.ngroups > _MOST_EFFECTS)
    warning = ""
    if tied := tied_columns(dataset):
        warning = (
            f"Take care: in your rows the other inputs nearly fix {name_list(tied)}. Changing one "
            "of these alone gives cases unlike any row, so its curve can be far off."
        )
    return View(warning, tuple(figures), caption)
