"""One colour means one thing, and those that must be told apart can be."""

import colorsys
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageColor

from mdcnn.architectures import ARCHITECTURES
from mdcnn.charts import style

MEANINGS = ("TARGET", "NETWORK", "ERROR", "DENSE", "ONE_CHANNEL", "NEGATIVE")
FAMILIES = {"mdcnn": "NETWORK", "fnn": "DENSE", "dcnn": "ONE_CHANNEL"}
# On linear RGB, from Machado, Oliveira and Fernandes (2009), at full severity.
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
}


def rgb(colour):
    return np.array(ImageColor.getrgb(colour[:7])) / 255


def meaning(colour):
    """That of the nearest hue. A grey has none."""
    if np.ptp(rgb(colour)) < 0.12:
        return None

    def gap(name):
        turn = np.subtract(*(colorsys.rgb_to_hsv(*rgb(c))[0] for c in (colour, vars(style)[name])))
        return abs(turn - round(turn))

    return min(MEANINGS, key=gap)


def lightness(colour, vision):
    """CIE L*, from 0 to 100."""
    luminance = np.dot([0.2126, 0.7152, 0.0722], np.dot(vision, rgb(colour) ** 2.2))
    return 116 * np.cbrt(luminance) - 16


def test_each_meaning_has_a_hue_of_its_own():
    assert [meaning(vars(style)[name]) for name in MEANINGS] == list(MEANINGS)
    assert meaning(style.CONTEXT) is None


def test_architectures_channels_and_ramps_keep_to_their_hues():
    for name, architecture in ARCHITECTURES.items():
        assert meaning(style.colour_of(architecture.label)) == FAMILIES[name.split("-")[0]]
    assert {meaning(colour) for colour in style.ROLES.values()} == {"NETWORK", None}
    for ramp, above in ((style.VALUES, "NETWORK"), (style.ERRORS, "ERROR")):
        assert list(map(meaning, ramp)) == ["NEGATIVE", "NEGATIVE", None, above, above]


@pytest.mark.parametrize("vision", VISIONS.values(), ids=VISIONS)
def test_a_family_differs_in_lightness_and_shows_on_both_grounds(vision):
    labels = [architecture.label for architecture in ARCHITECTURES.values()]
    colours = list(map(style.colour_of, labels))
    assert all(35 < lightness(colour, vision) < 82 for colour in colours)
    for one, other in combinations(colours, 2):
        if meaning(one) == meaning(other):
            assert abs(lightness(one, vision) - lightness(other, vision)) > 10
    assert len(set(style.series_shapes(labels).to_dict()["scale"]["range"])) == len(labels)


def test_other_files_spell_out_only_greys_and_the_accent():
    """A colour with a meaning is taken from `style`, by the name of that meaning."""
    package = Path(style.__file__).parents[1]
    found = {
        (path.name, colour)
        for path in package.rglob("*")
        if path.suffix in (".py", ".js", ".css", ".html") and "__pycache__" not in path.parts
        for colour in re.findall(r"#[0-9a-fA-F]{6}", path.read_text("utf-8"))
        if path != Path(style.__file__)
    }
    assert found and not {each for each in found if meaning(each[1]) not in (None, "NETWORK")}
