"""Example tables, made from stated formulas. `python -m mdcnn.tables.examples` writes them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from mdcnn import files, limits
from mdcnn.tables.reading import read_table
from mdcnn.tables.table import Table


@dataclass(frozen=True)
class Example:
    name: str
    label: str
    formula: str  # plain text
    draw: Callable[[np.random.RandomState], dict[str, np.ndarray]]

    @property
    def path(self) -> Path:
        return files.app_folder() / "data" / "tables" / f"{self.name}.csv"

    def read(self) -> Table:
        return read_table(files.read(self.path, limits.TABLE_FILE), self.path.name)

    def generate(self) -> bytes:
        # Unlike Generator, RandomState promises the same numbers in every version of NumPy.
        frame = pd.DataFrame(self.draw(np.random.RandomState(0)))
        return frame.to_csv(index=False, lineterminator="\n").encode()


def _greenhouse(rng: np.random.RandomState, count: int = 400) -> dict[str, np.ndarray]:
    temperature = rng.uniform(12, 36, count).round(1)
    water = rng.uniform(0.2, 3, count).round(2)
    light = rng.uniform(6, 16, count).round(1)
    variety = rng.randint(3, size=count, dtype=np.int32)
    growth = np.exp(-(((temperature - 24) / 7) ** 2)) * water / (water + 0.6) * light / 12
    harvest = 1 + np.array([4, 6, 8])[variety] * growth + rng.normal(0, 0.15, count)
    return {
        "Temperature (°C)": temperature,
        "Water (L/day)": water,
        "Light (h/day)": light,
        "Variety": np.array(["Cherry", "Plum", "Beefsteak"])[variety],
        "Harvest (kg)": harvest.round(2),
    }


def _taxi(rng: np.random.RandomState, count: int = 200) -> dict[str, np.ndarray]:
    distance = rng.uniform(1, 25, count).round(1)
    waiting = rng.uniform(0, 20, count).round(1)
    bags = rng.randint(4, size=count, dtype=np.int32)
    fare = 3.5 + 1.8 * distance + 0.5 * waiting + bags + rng.normal(0, 1.5, count)
    return {
        "Distance (km)": distance,
        "Waiting (min)": waiting,
        "Bags": bags,
        "Fare (€)": fare.round(2),
    }


def _throw(rng: np.random.RandomState, count: int = 300) -> dict[str, np.ndarray]:
    speed = rng.uniform(5, 25, count).round(1)
    angle = rng.uniform(5, 85, count).round(1)
    distance = speed**2 * np.sin(np.radians(2 * angle)) / 9.81 + rng.normal(0, 0.3, count)
    return {"Speed (m/s)": speed, "Angle (°)": angle, "Distance (m)": distance.round(2)}


EXAMPLES = {
    example.name: example
    for example in (
        Example(
            "greenhouse",
            "Tomato harvest",
            "harvest = 1 + v × exp(−((temperature − 24) / 7)²) × water / (water + 0.6) × "
            "light / 12, where v is 4 for Cherry, 6 for Plum and 8 for Beefsteak, "
            "plus noise of 0.15 kg",
            _greenhouse,
        ),
        Example(
            "taxi",
            "Taxi fares",
            "fare = 3.5 + 1.8 × distance + 0.5 × waiting + bags, plus noise of 1.5 €",
            _taxi,
        ),
        Example(
            "throw",
            "A thrown ball",
            "distance = speed² × sin(2 × angle) / 9.81, plus noise of 0.3 m",
            _throw,
        ),
    )
}

if __name__ == "__main__":
    for example in EXAMPLES.values():
        files.write(example.path, example.generate())
