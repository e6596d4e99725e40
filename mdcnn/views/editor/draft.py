"""One visitor's way through designs: edits taken once each and in order, with undo."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from mdcnn.errors import InputError
from mdcnn.experiment.result import Result
from mdcnn.views.editor.edits import Edit

_UNDOS = 200


class Choice(NamedTuple):
    """What is in the editor: the two settings of these names, unless a file's network is."""

    train: str
    design: str
    opened: Result | None = None


class _Batch(msgspec.Struct):
    """The browser repeats each edit until it hears that it was taken, so none is lost."""

    token: str
    first: int  # edits before these
    edits: list[Edit]


class Draft:
    def __init__(self, present: Choice) -> None:
        self.present = present
        self.past: deque[Choice] = deque(maxlen=_UNDOS)
        self.future: list[Choice] = []
        self.token = secrets.token_hex(4)  # a tab can outlive its session, and repeat old edits
        self.taken = 0
        self.refusal: InputError | None = None  # of the last edit
        self._lock = threading.Lock()  # a page's next run can begin before this one has ended

    def take(self, message: object, apply: Callable[[Edit], None]) -> bool:
        """Apply those of the browser's edits that are new. Were there any?"""
        try:
            batch = msgspec.convert(message, _Batch)
        except msgspec.ValidationError:
            return False
        with self._lock:
            if batch.token != self.token or batch.first > self.taken:
                return False
            new = batch.edits[self.taken - batch.first :]
            for edit in new:
                self.taken, self.refusal = self.taken + 1, None
                try:
                    apply(edit)
                except InputError as error:
                    self.refusal = error
            return bool(new)

    def go(self, choice: Choice, remember: bool = True) -> None:
        if choice != self.present:
            self.past.extend([self.present] * remember)
            self.present, self.future = choice, []

    def undo(self) -> None:
        if self.past:
            self.future.append(self.present)
            self.present = self.past.pop()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.present)
            self.present = self.future.pop()
