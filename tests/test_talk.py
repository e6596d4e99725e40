"""Slides of words, changes to a list of scenes, and what a browser is given to keep."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

import mdcnn
from mdcnn import InputError, limits
from mdcnn.scenes import deck, file
from mdcnn.scenes.scene import TEXT, TITLE, Scene
from mdcnn.scenes.slides import slide
from mdcnn.scenes.talk import Talk, within_keeping
from mdcnn.server import room
from mdcnn.settings import Settings
from mdcnn.views.pages import PAGES


def words(caption):
    return Scene(Settings(), TEXT, caption)


def talk_of(captions):
    talk = Talk()
    talk.add(list(map(words, captions)))
    return talk


def captions(talk):
    return "".join(scene.caption for scene in talk.in_order)


def test_words_survive_the_file_as_they_were_typed():
    typed = "- {layers} $style\n</script> **x**"
    scenes = [Scene(Settings(), page, "A", text=typed) for page in (TITLE, TEXT, "paper")]
    data = file.to_json(scenes)
    assert json.loads(data)["format"] == 1
    assert list(map(slide, file.from_json(data))) == list(map(slide, scenes))
    assert slide(scenes[0])["text"] == slide(scenes[2])["sentence"] == typed
    assert b"text" not in file.to_json([Scene(Settings(), "paper")])  # as earlier releases wrote
    with pytest.raises(InputError, match="make two slides"):
        replace(scenes[0], text="x" * (limits.SCENE_TEXT.most + 1))


def test_a_slide_has_its_pages_question_and_evidence():
    scene = Scene(Settings(), "overview", text="My words")
    drawn = slide(scene)
    assert drawn["question"] == PAGES["overview"].question != ""
    assert drawn["evidence"] == PAGES["overview"].panels["lead"].view(scene).evidence != ""
    assert not slide(replace(scene, chart="diagram"))["question"]


def test_every_change_can_be_undone():
    talk, seen = talk_of("abc"), []
    a, b, c = talk.scenes
    for change in (
        lambda: talk.move(a, 1),
        lambda: talk.reword(c, caption="C"),
        lambda: talk.delete([b]),
        lambda: talk.add([words("d")], 1),
        lambda: talk.exchange([a, c], [words("e")]),
        lambda: talk.delete(talk.scenes),
    ):
        seen.append(captions(talk))
        change()
    assert seen == ["abc", "bac", "baC", "aC", "adC", "ed"] and not talk.scenes
    for earlier in [*reversed(seen), "", ""]:
        talk.undo()
        assert captions(talk) == earlier


def test_a_repeated_or_late_click_changes_no_other_scene():
    talk = talk_of("abc")
    a, b, _ = talk.scenes
    for _ in range(2):
        talk.move(b, -1)
        talk.delete([a])
    talk.reword(a, caption="late")
    assert (captions(talk), talk.picked, len(talk.history)) == ("bc", None, 3)


def test_a_browser_keeps_all_but_the_scenes_that_are_too_large(monkeypatch):
    talk = talk_of("ab")
    talk.add([Scene(Settings(), "layers", network=mdcnn.build(target="sine", depth=200))], 1)
    first, _, last = talk.scenes
    assert within_keeping(talk.scenes) == (list(talk.scenes), file.to_json(talk.in_order))
    monkeypatch.setattr(limits, "KEPT_SCENES", SimpleNamespace(most=0.005))
    assert within_keeping(talk.scenes) == ([first, last], file.to_json([words("a"), words("b")]))


def test_only_the_presenter_gets_the_rooms_address(monkeypatch):
    monkeypatch.setattr(room, "_address", "http://192.168.1.20:8501")
    scenes = [Scene(Settings(), TITLE, "Hello")]
    assert b"192.168.1.20" in deck.page_of(deck.slides_of(scenes), room.address())
    assert b"192.168.1.20" not in deck.page(scenes)
