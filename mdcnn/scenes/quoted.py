"""The figures that the built-in tour's words quote, each computed from the scene that says it."""

import math
from dataclasses import dataclass, replace

from mdcnn.architectures import COMPACT, DEEP, PAPER
from mdcnn.outline import Outline
from mdcnn.scenes.scene import Scene
from mdcnn.settings import Settings
from mdcnn.settings_table import FORMULA
from mdcnn.studies import verdicts
from mdcnn.studies.findings import Findings, Outcome
from mdcnn.studies.trials import VARY
from mdcnn.studies.variants import OWN, SINGLE
from mdcnn.targets.composed import sawtooth_text
from mdcnn.text import at_most, count, number, share_text
from mdcnn.views.compare.ranking import comparison_for


@dataclass(frozen=True)
class Quoted:
    """For `str.format_map`: each public method is a figure."""

    scene: Scene

    def __getitem__(self, name: str) -> str:
        figure: int | str = getattr(self, name)()
        return count(figure) if isinstance(figure, int) else figure

    # The network on show

    def inputs(self) -> int:
        return self.scene.settings.dim

    def layers(self) -> int:
        return self.scene.result.network.outline.depth

    def error(self) -> str:
        return verdicts.score(self.scene.result)

    def bound(self) -> str:
        assert self.scene.result.bound
        return at_most(self.scene.result.bound)

    def digits(self) -> int:
        """The decimal places to which it is proved right: within half a unit of the last."""
        assert self.scene.result.bound
        return math.floor(-math.log10(2 * self.scene.result.bound))

    def error_by_bends(self) -> str:
        """Of the paper's construction, at the same depth and with the best terms."""
        chosen = {"architecture": PAPER, "size": "depth", "depth": self.layers(), "fit": "best"}
        settings = self.scene.settings.changed(**chosen)
        return Quoted(replace(self.scene, settings=settings)).error()

    def share_right(self) -> str:
        assert self.scene.result.grades
        return share_text(self.scene.result.grades.correct)

    def test_rows(self) -> int:
        assert self.scene.result.grades
        return len(self.scene.result.grades.actual)

    # The sawtooth

    def strokes(self) -> int:
        return 1 << self.scene.settings.sawtooth_folds

    def creases(self) -> int:
        return self.strokes() - 1

    def fold_layers(self) -> int:
        return self._folded().depth

    def fold_units(self) -> int:
        return self._folded().units

    def _folded(self) -> Outline:
        formula = sawtooth_text(self.scene.settings.sawtooth_folds)
        exact = Settings(FORMULA, formula, 1, architecture=DEEP, size="accuracy", accuracy=1e-6)
        return replace(self.scene, settings=exact).result.network.outline

    # A sweep

    def least(self) -> int:
        return int(min(each.variant.value or 0 for each in self._outcomes()))

    def most(self) -> int:
        return int(max(each.variant.value or 0 for each in self._outcomes()))

    def lead_over_single(self) -> str:
        errors = {
            o.variant.name: o.error for o in self._outcomes() if o.variant.value == self.most()
        }
        return number(errors[SINGLE] / errors[OWN])

    def _outcomes(self) -> list[Outcome]:
        assert self.scene.problem
        return Findings.among(self.scene.problem, self.scene.runs, VARY).measured

    # A comparison

    def shallow_size(self) -> int:
        return self._sizes()["fnn"]

    def times_shallow(self) -> str:
        sizes = self._sizes()
        return number(min(sizes[name] for name in (PAPER, COMPACT, DEEP)) / sizes["fnn"])

    def _sizes(self) -> dict[str, int]:
        comparison = comparison_for(self.scene.result, self.scene.spec)
        assert comparison
        return comparison.sizes("stored")
