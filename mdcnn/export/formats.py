"""What exports share: the choice of format, and JSON that is safe to embed."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from mdcnn import text
from mdcnn.errors import InputError, quote

Settings = Mapping[str, Any] | None


def check_ending(ending: str, choices: Mapping[str, str], kind: str) -> None:
    if ending not in choices:
        raise InputError(
            f"A {kind} cannot be saved as {quote(ending)}; "
            f"choose {text.listing(list(choices), 'or')}."
        )


def json_text(value: Any) -> str:
    """One line of printable ASCII with no "<", so that no text can end a comment or a script."""
    # Python writes NaN and Infinity, which JSON lacks. Reading them back turns them to null.
    strict = json.loads(json.dumps(value, default=_plain), parse_constant=lambda _: None)
    return json.dumps(strict).replace("<", "\\u003c")


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else str(value)
