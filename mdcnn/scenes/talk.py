"""A visitor's list of scenes, with every change open to undo."""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from mdcnn import files, limits
from mdcnn.scenes import file
from mdcnn.scenes.scene import Scene

_UNDOS = 50
_keys = count()


class Earlier(NamedTuple):
    change: str  # what was done next
    scenes: dict[int, Scene]
    picked: int | None


@dataclass
class Talk:
    """A scene keeps its key when it is moved or reworded, so a late click still means that one."""

    scenes: dict[int, Scene] = field(default_factory=dict)  # replaced, and never changed in place
    picked: int | None = None
    history: deque[Earlier] = field(default_factory=lambda: deque(maxlen=_UNDOS))

    @property
    def in_order(self) -> list[Scene]:
        return list(self.scenes.values())

    def place_of(self, key: int) -> int:
        return list(self.scenes).index(key)

    def add(self, added: Sequence[Scene], place: int | None = None) -> None:
        """By default at the end."""
        file.to_json([*self.in_order, *added])  # refuses now what could not be saved later
        listed, new = list(self.scenes.items()), [(next(_keys), scene) for scene in added]
        place = len(listed) if place is None else place
        self._become("adding", dict(listed[:place] + new + listed[place:]), new[0][0])

    def reword(self, key: int, **words: str) -> None:
        if key in self.scenes:
            reworded = replace(self.scenes[key], **words)  # type: ignore[arg-type]
            self._become("rewording", self.scenes | {key: reworded}, self.picked)

    def move(self, key: int, by: int) -> None:
        if key in self.scenes and 0 <= (place := self.place_of(key) + by) < len(self.scenes):
            order = [other for other in self.scenes if other != key]
            order.insert(place, key)
            self._become("moving", {each: self.scenes[each] for each in order}, key)

    def delete(self, keys: Collection[int]) -> None:
        """No scene is picked afterwards, so a second click has nothing to delete."""
        left = {key: scene for key, scene in self.scenes.items() if key not in keys}
        if len(left) < len(self.scenes):
            self._become("deleting", left, None)

    def exchange(self, keys: Collection[int], others: Sequence[Scene]) -> None:
        """Put `others` in place of the scenes with these keys."""
        scenes = {next(_keys): scene for scene in others}
        scenes |= {key: scene for key, scene in self.scenes.items() if key not in keys}
        if self.scenes or self.history:
            self._become("another tab's changes", scenes, next(iter(scenes), None))
        else:
            self.scenes, self.picked = scenes, next(iter(scenes), None)

    def undo(self) -> None:
        if self.history:
            _, self.scenes, self.picked = self.history.pop()

    def _become(self, change: str, scenes: dict[int, Scene], picked: int | None) -> None:
        self.history.append(Earlier(change, self.scenes, self.picked))
        self.scenes, self.picked = scenes, picked


def within_keeping(scenes: dict[int, Scene]) -> tuple[list[int], bytes]:
    """The keys of the scenes that a browser can keep, and their file. The largest are left out."""
    keys, sizes = list(scenes), dict[int, int]()
    while keys:
        data = file.to_json([scenes[key] for key in keys])
        if len(data) <= limits.KEPT_SCENES.most * files.MEGABYTE:
            return keys, data
        sizes = sizes or {key: len(file.to_json([scene])) for key, scene in scenes.items()}
        keys.remove(max(keys, key=sizes.__getitem__))
    return [], b""
