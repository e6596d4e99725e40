"""Numbers in sentences, and typed lists."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdcnn.errors import InputError
from mdcnn.text import at_most, read_numbers


@given(st.floats(1e-300, 1e300), st.integers(1, 4))
def test_a_bound_is_rounded_up_and_by_less_than_its_last_digit(value, digits):
    shown = float(at_most(value, digits).replace(",", ""))
    assert value <= shown <= value * (1 + 10 ** (1 - digits))


@pytest.mark.parametrize(
    ("text", "numbers"),
    {
        "1,2,0": (1, 2, 0),
        "(1, −2.5)": (1, -2.5),
        "1 2; 3": (1, 2, 3),
        "1,5; 2,5": (1.5, 2.5),
        "1,5 -2 0,25": (1.5, -2, 0.25),
        "0.5,1, 2": (0.5, 1, 2),
    }.items(),
)
def test_lists_are_read_as_meant(text, numbers):
    assert read_numbers(text) == numbers


@pytest.mark.parametrize("text", ["1,5, 2,5", "1,2,3; 4", "1, two", ""])
def test_unclear_lists_are_refused(text):
    with pytest.raises(InputError, match=r"decimal sign|not a list"):
        read_numbers(text)
