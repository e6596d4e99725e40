"""Arrays on their way to the browser, where `decode` in model.js reads them."""

import base64

import numpy as np

from mdcnn.arrays import Array, Indices


class Pack:
    """Arrays go end to end, and are known by where they start. Repeats go once."""

    def __init__(self, kind: str = "<f8") -> None:
        self.kind = kind
        self._starts: dict[bytes, int] = {}
        self._size = 0

    def put(self, numbers: Array | Indices) -> int:
        key = np.asarray(numbers, self.kind).tobytes()
        if key not in self._starts:
            self._starts[key] = self._size
            self._size += numbers.size
        return self._starts[key]

    def text(self) -> str:
        return base64.b64encode(b"".join(self._starts)).decode()


def encoded(numbers: Array, kind: str = "<f8") -> str:
    return base64.b64encode(numbers.astype(kind).tobytes()).decode()
