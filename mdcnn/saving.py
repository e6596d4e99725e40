"""The calls that write files. What draws is slow to load, so it is imported where used."""

from collections.abc import Iterable

from mdcnn import export, files
from mdcnn.checks import check_type
from mdcnn.experiment.loaded import loaded_result
from mdcnn.experiment.result import Result
from mdcnn.network import Network
from mdcnn.studies import summaries
from mdcnn.studies.report import Report


def save(thing: Result | Network | Report, path: files.PathLike) -> None:
    """Write a network, a table or a figure; the file's ending picks which."""
    check_type("thing to save", thing, Result | Network | Report, "a result, network or report")
    held = thing.network if isinstance(thing, Result) else thing
    ending = check_output(path, isinstance(thing, Report), held.sources)
    if isinstance(held, Network) and ending in export.NETWORK_ENDINGS:
        return files.write(path, export.export_network(held, ending))
    shown = loaded_result(thing) if isinstance(thing, Network) else thing
    if ending in export.TABLE_ENDINGS:
        if isinstance(shown, Report):
            frame = shown.numbers() if ending == ".csv" else shown.document()
        else:
            layout = summaries.numbers if ending == ".csv" else summaries.side_by_side
            frame = layout([shown.summary()])
        return files.write(path, export.export_table(frame, ending, held.settings or {}))
    from mdcnn.notebook import figure_of

    files.write(path, export.export_figure(figure_of(shown).standalone(), ending, held.settings))


def check_output(path: files.PathLike, for_report: bool, inputs: Iterable[object]) -> str:
    """Refuse a path that `save` would, and return its ending."""
    networks = [] if for_report else export.NETWORK_ENDINGS
    endings = [*networks, *export.TABLE_ENDINGS, *export.FIGURE_ENDINGS]
    return files.check_output(path, endings, inputs)


def tour(scenes: files.PathLike | None = None, *, out: files.PathLike) -> None:
    """Write a scene file's tour, or else the built-in one, as one HTML file that works offline."""
    from mdcnn.scenes import deck, file

    files.check_output(out, [".html"], [scenes])
    files.write(out, deck.built_in_page() if scenes is None else deck.page(file.load(scenes)))
