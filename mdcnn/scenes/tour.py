"""The built-in tour: a scene file whose words name their figures, as in "{layers} layers".

Its slides are made once, in the background, for every visitor. Those that need training are ready
by the time that a reader reaches them.
"""

import json
import threading
from concurrent.futures import Future
from dataclasses import replace
from functools import cache
from typing import Any

from mdcnn import files
from mdcnn.export.formats import json_text
from mdcnn.scenes import file
from mdcnn.scenes.quoted import Quoted
from mdcnn.scenes.scene import Scene
from mdcnn.scenes.slides import Slide, slide
from mdcnn.settings_table import TABLE
from mdcnn.studies.trials import VARY, Study
from mdcnn.studies.variants import MULTICHANNEL, OWN
from mdcnn.text import read_numbers

# Where the last slide leads: each one's words, its page, and its settings as in a link.
WAYS: list[tuple[str, str, dict[str, str]]] = [
    ("Design and train a network", "train", {}),
    ("Bring your own data", "overview", {"target": TABLE}),
]
_BUDGET = {"seeds": 2, "steps": 20}  # steps and not seconds, so that a busy computer agrees
_METHOD = (
    "Measured on unseen examples, after at most {steps} steps of training. A band spans {seeds} "
    "runs from random weights."
)

_lock = threading.Lock()
_made: list[Future[Slide]] = []


def length() -> int:
    return len(_document()["scenes"])


@cache
def scene_at(place: int) -> Scene:
    """With its sweep trained and its figures filled in."""
    written = _document()["scenes"][place]
    # Each is read alone, so that the first does not wait for another's table.
    tables = _document()["tables"] if "table" in written else []
    (scene,) = file.from_json(
        json.dumps(_document() | {"scenes": [written], "tables": tables}).encode()
    )
    if scene.page == "train":
        assert scene.problem
        chosen = scene.settings
        swept = {"command": VARY, "over": chosen.over, "values": read_numbers(chosen.values)}
        study = Study.of(scene.problem, chosen.training(scene.problem), **swept, **_BUDGET)
        scene = replace(scene, runs=study.train())
    figures = Quoted(scene)
    return replace(
        scene, caption=scene.caption.format_map(figures), text=scene.text.format_map(figures)
    )


@cache
def slide_at(place: int) -> Slide:
    ways = [{"label": label, "page": page, "changed": query} for label, page, query in WAYS]
    # The design in a sweep is not the reader's own.
    made: Slide = json.loads(json_text(slide(scene_at(place))).replace(OWN, MULTICHANNEL))
    if scene_at(place).runs:
        made["remark"] = _METHOD.format(**_BUDGET)
    return made | ({"ways": ways} if place == length() - 1 else {})


def so_far() -> list[Slide | None]:
    """The slides that are ready, with None for the rest. The first call starts making them."""
    with _lock:
        if not _made:
            _made.extend(Future() for _ in range(length()))
            _made[0].set_result(slide_at(0))
            threading.Thread(target=_make_the_rest, name="tour", daemon=True).start()
    return [each.result() if each.done() else None for each in _made]


def _make_the_rest() -> None:
    for place, future in enumerate(_made[1:], 1):
        try:
            future.set_result(slide_at(place))
        except Exception as error:  # raised again for whoever is waiting
            future.set_exception(error)


@cache
def _document() -> dict[str, Any]:
    document: dict[str, Any] = json.loads((files.app_folder() / "data" / "tour.json").read_bytes())
    return document
