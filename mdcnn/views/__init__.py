"""What each page shows, as sentences and figures, for the dashboard and exports alike."""

from dataclasses import dataclass
from typing import Any

from mdcnn.charts.figure import Figure


@dataclass(frozen=True, eq=False)
class View:
    """All its text is plain, and may hold a user's own."""

    sentence: str
    figures: tuple[Figure, ...] = ()  # side by side
    caption: str = ""
    player: dict[str, Any] | None = None  # what views.player mounts, as plain JSON values
