"""Scenes as one HTML page that needs no server. Presenter mode shows this same page."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files as package_files
from string import Template

from mdcnn import progress
from mdcnn.export.formats import json_text
from mdcnn.scenes import libraries, tour
from mdcnn.scenes.scene import Scene, numbered
from mdcnn.scenes.slides import Slide, slide
from mdcnn.server import room
from mdcnn.views import player


def page(scenes: Sequence[Scene]) -> bytes:
    return page_of(slides_of(scenes))


def built_in_page() -> bytes:
    return page_of(_in_turn(tour.length(), tour.slide_at))


def slides_of(scenes: Sequence[Scene]) -> list[Slide]:
    return _in_turn(len(scenes), lambda place: slide(scenes[place]))


def page_of(slides: Sequence[Slide | None], address: str | None = None) -> bytes:
    """Only the presenter has slides still to come, and a room's `address` to show."""
    parts = {
        "style": player.style() + _read("deck.css"),
        "slides": json_text(slides),
        "room": json_text(address and {"address": address, "code": room.qr_svg(address)}),
        "libraries": libraries.vega(),
        "script": player.script() + "".join(map(_read, ("words.js", "drawing.js", "deck.js"))),
    }
    return Template(_read("deck.html")).substitute(parts).encode()


def _in_turn(count: int, make: Callable[[int], Slide]) -> list[Slide]:
    slides = []
    with ThreadPoolExecutor(1) as helper:
        helper.submit(libraries.vega)  # the first time, it takes seconds
        for place in range(count):
            with numbered(place + 1), progress.part(place, count, "Preparing the scenes"):
                slides.append(make(place))
    return slides


def _read(name: str) -> str:
    return package_files(__name__).joinpath(name).read_text("utf-8")
