"""Zips of pictures as people make them, and pictures to predict."""

import io
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from test_table_classes import network_for
from test_table_reading import zipped

import mdcnn
from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.table_choices import Choices
from mdcnn.tables import pixels, prepare, read_file

SHADES = np.random.default_rng(0).integers(256, size=(12, 4, 6), dtype=np.uint8)


def picture(values, kind="PNG", **options):
    Image.fromarray(values).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def album(pattern="{kind}/{j}.png", kinds=("007", "cat")):
    return {
        pattern.format(
            kind=kinds[j * len(kinds) // 12], j=j, part=("train", "test")[j % 2]
        ): picture(x)
        for j, x in enumerate(SHADES)
    }


def read(files, **choices):
    return read_file(zipped(files), "pets.zip", Choices(**choices))


@pytest.mark.parametrize(
    "pattern",
    [
        "{kind}/{j}.png",
        "a/b/{kind}/{j}.PNG",
        "./{kind}/{part}/{j}.png",
        "a\\{part}\\{kind}\\{j}.png",
    ],
)
def test_folders_name_the_classes(pattern):
    clutter = dict.fromkeys(["__MACOSX/cat/._1.png", ".DS_Store", "cat/Thumbs.db", "cat/"], b"")
    table = read(album(pattern) | clutter | {"cat/notes.txt": b"hello"})
    dataset = prepare(table)
    assert (dataset.classes, dataset.grid) == (("007", "cat"), (4, 6))
    assert (dataset.inputs[0].low, dataset.inputs[0].high) == (0, 255)
    for place in (0, 1):
        own = SHADES[6 * place :][:6].reshape(6, -1)
        assert sorted(dataset.x[dataset.y == place].tolist()) == sorted(own.tolist())
    assert table.notes[1] == "Left out what is no picture: 'cat/notes.txt'."


def test_names_in_utf8_that_does_not_say_so():
    data = zipped(album(kinds=("caf###", "tea"))).replace(b"caf###", "cafe\u0301".encode())
    assert prepare(read_file(data, "z", Choices())).classes == ("café", "tea")


def test_every_kind_of_picture_gives_the_same_cells():
    ink = np.kron(np.array([[0, 255, 255], [0, 0, 255]], np.uint8), np.ones((16, 16), np.uint8))
    exif = Image.Exif()
    exif[274] = 6  # turn it clockwise to show it
    black, white = np.zeros_like(ink), np.full_like(ink, 255)
    kinds = {
        "a/colour.bmp": picture(np.dstack([ink] * 3), "BMP"),
        "a/turned.jpg": picture(np.rot90(ink), "JPEG", exif=exif, quality=100),
        "a/deep.png": picture(ink.astype(np.uint16) * 257),
        "b/ink.png": picture(np.dstack([black, 255 - ink])),
        "b/chalk.png": picture(np.dstack([white, white, white, ink])),
    }
    table = read(kinds)
    assert_allclose(table.block, [ink.ravel()] * 5, atol=2)
    assert_allclose(read(kinds, invert=True).block, 255 - table.block)


def test_mixed_sizes_are_brought_to_one():
    sizes = [(100, 200), (50, 100), (300, 600), (90, 90)]
    files = {f"{j % 2}/{j}.png": picture(np.full(s, 9 * j, np.uint8)) for j, s in enumerate(sizes)}
    table = read(files, grid="5x7")
    assert_array_equal(table.block, np.repeat([[0], [18], [9], [27]], 35, axis=1))
    assert "4 sizes, from 50x100 to 300x600" in table.notes[0] and "5x7" in table.notes[0]
    assert read(files).choices.grid == "20x32"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (album(kinds=["cat"]), "have the class 'cat'"),
        (album("{j}.png"), "no folders"),
        (album() | {"dog/rex.png": b""}, "class 'dog' has only one picture .'dog/rex.png"),
        ({f"{j}/a.png": b"" for j in range(101)}, "101 folders.*100 classes"),
        (album() | {"cat/huge.png": picture(np.zeros((8000, 8000), bool))}, "huge.png.*50 mega"),
    ],
)
def test_refused_before_anything_is_decoded(files, cause, monkeypatch):
    monkeypatch.setattr(pixels, "grey_cells", lambda *_: pytest.fail("decoded"))
    with pytest.raises(InputError, match=cause):
        read(files)


@pytest.mark.parametrize("name", ["PICTURES", "UNPACKED", "DECODED", "WIDE_CELLS"])
def test_limits_are_checked_before_decoding(name, monkeypatch):
    monkeypatch.setattr(pixels, "grey_cells", lambda *_: pytest.fail("decoded"))
    monkeypatch.setattr(limits, name, replace(getattr(limits, name), high=0))
    with pytest.raises(InputError, match="past the limit"):
        read(album(), grid="4x6")


@pytest.mark.parametrize("content", [b"a,b\n1,2\n", picture(SHADES[0])[:60]])
def test_a_file_that_is_no_picture_is_named(content):
    with pytest.raises(InputError, match=r"'cat/bad\.png' is no picture"):
        read(album() | {"cat/bad.png": content})


def test_pictures_are_predicted_as_they_were_trained(tmp_path):
    dataset = prepare(read(album(), grid="2x3", invert=True))
    network = network_for(dataset)
    wanted = 1 / (1 + np.exp(np.diff(network(dataset.x))[:, 0]))
    (tmp_path / "one.png").write_bytes(picture(SHADES[3]))
    (tmp_path / "all.zip").write_bytes(zipped(album("{j}.png") | {"bad.png": b"?"}))
    assert_allclose(mdcnn.predict(network, tmp_path / "one.png")["probability of 007"], wanted[3])
    found = mdcnn.predict(network, tmp_path / "all.zip", out=tmp_path / "out.csv")
    assert_allclose(found["probability of 007"], [*wanted, np.nan])
    assert found["file"].tolist() == [*(f"{j}.png" for j in range(12)), "bad.png"]
    assert (
        (tmp_path / "out.csv")
        .read_text("utf-8")
        .endswith('bad.png,,,,"no picture, or a damaged one"\n')
    )
