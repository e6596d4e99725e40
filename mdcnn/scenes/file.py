"""The scene file: JSON that holds no chart and no code, only what is needed to draw them again."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, TypeVar

import msgspec

from mdcnn import files, limits, network_file
from mdcnn.checks import check_choice
from mdcnn.errors import InputError, quote
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.panels import LEAD
from mdcnn.scenes import embedded
from mdcnn.scenes.embedded import Kept, Run
from mdcnn.scenes.rows import Count, Rows, damaged
from mdcnn.scenes.scene import WORDS, Scene, numbered
from mdcnn.settings import SETTINGS, Settings
from mdcnn.views.pages import PAGES

FORMAT = 1
T = TypeVar("T")


class _Scene(msgspec.Struct, omit_defaults=True):
    page: str
    caption: str
    settings: dict[str, Any] = {}  # every one, since a later release may have other defaults
    chart: str = LEAD
    table: Count | None = None  # these three are places in the file's lists, from 0
    network: Count | None = None
    pinned: Count | None = None
    runs: list[Run] = []
    verdict: str | None = None
    text: str = ""


class _File(msgspec.Struct):
    format: int
    scenes: list[_Scene]
    networks: list[Kept] = []
    tables: list[Rows] = []


def to_json(scenes: Sequence[Scene]) -> bytes:
    """Refuses what `from_json` would, so that whatever is saved opens again."""
    _check_count(len(scenes))
    file = _File(FORMAT, [])

    def table(problem: Problem | None, seed: int) -> int | None:
        return _place(file.tables, Rows.of(problem, seed)) if problem and problem.dataset else None

    def network(result: Result | None) -> int | None:
        if result is None:
            return None
        rows = table(result.problem, embedded.seed_of(result)) if result.dataset else None
        return _place(file.networks, Kept.of(result, rows))

    for s in scenes:
        places = table(s.table, s.settings.seed), network(s.network), network(s.pinned)
        runs = embedded.write_runs(s.runs)
        settings = {} if s.is_words else asdict(s.settings)
        file.scenes.append(
            _Scene(s.page, s.caption, settings, s.chart, *places, runs, s.verdict, s.text)
        )
    data = msgspec.json.encode(file)
    _check_size(data)
    return data


def load(path: files.PathLike) -> list[Scene]:
    return from_json(files.read(path, limits.SCENE_FILE))


def from_json(data: bytes) -> list[Scene]:
    _check_size(data)
    document = network_file.parse_json(data, "scene")
    if isinstance(document, dict) and "layers" in document:
        raise InputError("This file holds a network, not scenes; open it as a saved network.")
    file = network_file.check_document(document, _File, "scene", FORMAT)
    try:
        msgspec.json.encode(document)
    except (UnicodeError, RecursionError, OverflowError):
        raise damaged("some of it could not be written back") from None
    _check_count(len(file.scenes))
    if not file.scenes:
        raise InputError("The scene file holds no scenes; choose another.")
    if max(len(file.networks), len(file.tables)) > 3 * len(file.scenes):
        raise damaged("it holds more than its scenes use")
    tables = [rows.problem() for rows in file.tables]
    networks = [kept.result(_at(tables, kept.table)) for kept in file.networks]
    scenes = []
    for number, saved in enumerate(file.scenes, 1):
        with numbered(number):
            scenes.append(_read_scene(saved, tables, networks))
    return scenes


def _read_scene(saved: _Scene, tables: list[Problem], networks: list[Result]) -> Scene:
    check_choice("page", saved.page, PAGES | WORDS)
    if saved.page in WORDS:
        return Scene(Settings(), saved.page, saved.caption, text=saved.text)
    check_choice("chart", saved.chart, PAGES[saved.page].panels)
    network = _at(networks, saved.network)
    scene = Scene(
        _read_settings(saved.settings),
        saved.page,
        saved.caption,
        saved.chart,
        saved.text,
        table=_at(tables, saved.table),
        network=network,
        pinned=_at(networks, saved.pinned),
        runs=embedded.read_runs(saved.runs, network),
        verdict=saved.verdict,
    )
    if not (scene.problem or network or scene.page == "paper"):
        raise damaged("it has neither its table nor a network")
    return scene


def _read_settings(given: dict[str, Any]) -> Settings:
    """Unlike a link's, these are never mended: the scene would no longer fit its caption."""
    given = Settings.upgraded(given)
    for name in given.keys() - SETTINGS.keys():
        raise InputError(f"This mdcnn has no setting {quote(name)}; update it, or remove that.")
    try:
        settings = msgspec.convert(given, Settings)
    except msgspec.ValidationError as error:
        raise damaged(str(error)) from None
    allowed, _ = Settings.from_query(settings.to_query())
    for name in SETTINGS:
        if (value := getattr(settings, name)) != getattr(allowed, name):
            raise InputError(f"The setting {name} cannot be {quote(value)}; correct the file.")
    return settings


def _place(held: list[T], item: T) -> int:
    """Scenes often share a table or a network, which is then written once."""
    if item not in held:
        held.append(item)
    return held.index(item)


def _at(held: list[T], place: int | None) -> T | None:
    if place is not None and place >= len(held):
        raise damaged("a table or a network is missing")
    return None if place is None else held[place]


def _check_count(scenes: int) -> None:
    limits.SCENES.refuse_above(scenes, "The tour", "delete some, or make two tours")


def _check_size(data: bytes) -> None:
    way_out = "leave out a table's rows or a large network"
    limits.SCENE_FILE.refuse_above(len(data) / files.MEGABYTE, "The scene file", way_out)
