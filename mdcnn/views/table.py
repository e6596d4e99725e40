"""What a network makes of each input of a table."""

from mdcnn.charts import predictions
from mdcnn.charts.figure import Figure
from mdcnn.experiment.result import Result
from mdcnn.tables import Dataset, effects
from mdcnn.tables.cautions import tied_columns
from mdcnn.tables.wording import name_list
from mdcnn.views import View

_MOST = 12


def input_effects(result: Result, dataset: Dataset) -> View:
    found = result.derived("effects", lambda: effects(result.network, dataset))
    groups = found.groupby("input", sort=False)
    strongest = (groups["prediction"].max() - groups["prediction"].min()).nlargest(_MOST).index
    scale = found["prediction"].agg(["min", "max"]).to_frame()
    figures = []
    for name in strongest:
        rows = groups.get_group(name)
        spec = predictions.effect(name, dataset.outcome, bool(rows["category"].notna().any()))
        figures.append(Figure(f"Effect of {name}", spec, {"effect": rows, "scale": scale}))
    caption = "The mean prediction as one input changes and the others stay as in your rows."
    caption += f" The strongest {_MOST} are drawn." * (groups.ngroups > _MOST)
    warning = ""
    if tied := tied_columns(dataset):
        warning = (
            f"Take care: in your rows the other inputs nearly fix {name_list(tied)}. Changing one "
            "of these alone gives cases unlike any row, so its curve can be far off."
        )
    return View(warning, tuple(figures), caption)
