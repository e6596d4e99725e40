"""Scenes as one HTML page that needs no server. Presenter mode shows this same page."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files as package_files
from string import Template

from mdcnn import files, progress
from mdcnn.cache import SHARED
from mdcnn.export.formats import json_text
from mdcnn.scenes import file, libraries
from mdcnn.scenes.scene import Scene, numbered
from mdcnn.scenes.slides import slide
from mdcnn.views import player


def page(scenes: Sequence[Scene]) -> bytes:
    slides = []
    with ThreadPoolExecutor(1) as helper:
        vega = helper.submit(libraries.vega)
        for done, scene in enumerate(scenes):
            with numbered(done + 1), progress.part(done, len(scenes), "Preparing the scenes"):
                slides.append(slide(scene))
    parts = {
        "style": player.style() + _read("deck.css"),
        "slides": json_text(slides),
        "libraries": vega.result(),
        "script": player.script() + _read("drawing.js") + _read("deck.js"),
    }
    return Template(_read("deck.html")).substitute(parts).encode()


def built_in_scenes() -> list[Scene]:
    return file.load(files.app_folder() / "data" / "tour.json")


def built_in_page() -> bytes:
    return SHARED.get("built-in tour", lambda: page(built_in_scenes()))


def _read(name: str) -> str:
    return package_files(__name__).joinpath(name).read_text("utf-8")
