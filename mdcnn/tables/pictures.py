"""A zip of pictures, or one picture, becomes a Table: a row of grey pixels and a class for each."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from mdcnn import limits, progress
from mdcnn.errors import InputError, quote
from mdcnn.geometry import Grid
from mdcnn.table_choices import FOR_PICTURES, KINDS, READING, Choices, grid_text, refuse_choices
from mdcnn.tables import archive, pixels
from mdcnn.tables.table import Table, labelled_cells
from mdcnn.tables.wording import name_list
from mdcnn.text import plural

SIDE = 32  # pixels along the longer side, unless the pictures are small and all of one size
_SAMPLE = 200  # pictures that show what sizes there are
_UNREAD = ("heic", "heif", "avif", "svg", "psd", "dcm")  # pictures that must not go unnoticed


@dataclass(frozen=True)
class Album:
    """Pictures that are not yet decoded."""

    paths: Sequence[str]
    load: Callable[[int], bytes]
    others: Sequence[str] = ()  # the files beside them


def open_album(data: bytes, name: str, encoding: str | None = None) -> Album | None:
    """None unless the file is a picture, or a zip that is no workbook."""
    if (zipped := archive.open_zip(data)) is None:
        return Album([name], lambda _: data) if pixels.is_picture(data) else None
    files = archive.members(zipped, encoding)
    found = [f for f in files if f.path.rpartition(".")[2].lower() in pixels.ENDINGS + _UNREAD]
    paths = [file.path for file in found]
    others = sorted({file.path for file in files} - set(paths))
    if not found:
        holds = f"no picture, only {name_list(others, 3)}" if others else "no files"
        raise InputError(
            f"The zip {quote(name)} holds {holds}; unpack a table or workbook first, "
            "or pack PNG or JPEG files with a folder for each class."
        )
    limits.PICTURES.refuse_above(len(found), "The zip", "keep a sample of them")
    archive.check_sizes(found)
    return Album(paths, lambda j: archive.unpack(zipped, found[j]), others)


def read_classes(album: Album, name: str, choices: Choices) -> Table:
    """Pictures to learn from. Whatever their names alone show to be wrong is refused first."""
    labels, pooled = archive.folder_classes(album.paths)
    _check_classes(album.paths, labels, name)
    table = _table(album, name, labels, replace(choices, classify=True), strict=True)
    notes = list(table.notes)
    if pooled:
        notes.append(f"Pooled the folders {name_list(pooled)}; test pictures are drawn afresh.")
    if loose := [path for path, label in zip(album.paths, labels, strict=True) if label is None]:
        notes.append(f"Left out {name_list(loose, 3)}: in no folder that names a class.")
    return replace(table, notes=tuple(notes))


def read_unlabelled(album: Album, name: str, choices: Choices) -> Table:
    """Pictures to predict. One that cannot be read has no cells, unless it is the only one."""
    return _table(album, name, [None] * len(album.paths), choices, strict=len(album.paths) == 1)


def _check_classes(paths: Sequence[str], labels: list[str | None], name: str) -> None:
    counts = Counter(label for label in labels if label is not None)
    if not counts:
        raise InputError(
            f"{quote(name)} has no folders to name the classes; "
            "give a zip with a folder of pictures for each class."
        )
    if len(counts) == 1:
        raise InputError(
            f"All pictures in {quote(name)} have the class {name_list(list(counts))}; "
            "add a folder for another class."
        )
    subject = f"The zip, with {len(counts):,} folders,"
    limits.CLASSES.refuse_above(len(counts), subject, "merge some, or leave some out")
    for label in (label for label, count in counts.items() if count == 1):
        path = quote(paths[labels.index(label)], 120)
        raise InputError(
            f"The class {quote(label)} has only one picture ({path}), too few to learn from and "
            "test; add more, or remove its folder."
        )


def _table(
    album: Album, name: str, labels: Sequence[str | None], choices: Choices, strict: bool
) -> Table:
    for_text = [choice for choice in (*READING, *KINDS) if choice not in FOR_PICTURES]
    refuse_choices(choices, for_text, f"{quote(name)} holds pictures")
    grid = _choose_grid(album, choices.sides)
    x, sizes = _decode(album, grid, strict)
    if choices.invert:
        np.subtract(pixels.WHITE, x, out=x)
    implied = replace(choices.reading, grid=grid, classify=choices.classify)
    notes = [_how(sizes, grid)] if sizes else []
    if album.others:
        notes.append(f"Left out what is no picture: {name_list(album.others, 3)}.")
    table = labelled_cells(name, x, labels, implied)
    return replace(table, notes=tuple(notes), pictures=tuple(album.paths))


def _choose_grid(album: Album, wanted: Grid | None) -> Grid:
    """From the headers of a sample, which also show whether decoding would take too long."""
    count, sizes, work = len(album.paths), [], []
    if wanted and len(wanted) != 2:
        raise InputError(
            f"Pictures do not fit the grid {grid_text(wanted)}, which is a signal's; "
            "give rows and columns, such as 28x28."
        )
    for j in np.unique(np.linspace(0, count - 1, _SAMPLE).astype(int)).tolist():
        with suppress(pixels.NoPicture), pixels.opened(album.load(j), album.paths[j]) as image:
            sizes.append(pixels.upright_size(image))
            pixels.shrink_early(image, wanted or (SIDE,))
            work.append(prod(image.size))
    _check_work(count * sum(work) / max(len(work), 1))
    grid = wanted or _usual_grid(sizes or [(SIDE, SIDE)], limits.WIDE_CELLS.high / count)
    subject = f"The zip, with {count:,} pictures of {grid_text(grid)},"
    limits.WIDE_CELLS.refuse_above(count * prod(grid), subject, "choose a smaller grid")
    return grid


def _usual_grid(sizes: list[Grid], room: float) -> Grid:
    """`room` is the most pixels that each picture can keep."""
    if len(set(sizes)) == 1 and prod(sizes[0]) <= min(limits.GRID.high, room):
        return sizes[0]
    middle = np.median(sizes, axis=0)
    scale = min(1.0, SIDE / middle.max(), np.sqrt(room / middle.prod()))
    return tuple(max(int(side + 1e-9), 1) for side in middle * scale)


def _check_work(decoded: float) -> None:
    limits.DECODED.refuse_above(decoded / 1e6, "The zip", "use fewer or smaller pictures")


def _decode(album: Album, grid: Grid, strict: bool) -> tuple[np.ndarray, Counter[Grid]]:
    """The (n, d) cells, and how many pictures had each size."""
    x = np.empty((len(album.paths), prod(grid)), np.float32)
    sizes, decoded = Counter[Grid](), 0
    for j, path in enumerate(album.paths):
        progress.report(j / len(x), "Reading pictures")
        try:
            with pixels.opened(album.load(j), path) as image:
                size = pixels.upright_size(image)
                pixels.shrink_early(image, grid)
                _check_work(decoded := decoded + prod(image.size))
                x[j] = pixels.grey_cells(image, grid)
            sizes[size] += 1
        except pixels.NoPicture:
            if strict:
                raise
            x[j] = np.nan
    return x, sizes


def _how(sizes: Counter[Grid], grid: Grid) -> str:
    smallest, largest = (grid_text(sorted(sizes, key=prod)[end]) for end in (0, -1))
    were = f"{len(sizes):,} sizes, from {smallest} to {largest}," if len(sizes) > 1 else smallest
    read = f"Read {plural(sizes.total(), 'picture')} of {were} in shades of grey"
    if set(sizes) == {grid}:
        return f"{read}."
    return f"{read}, and stretched or shrank each, whole, to {grid_text(grid)} (rows by columns)."
