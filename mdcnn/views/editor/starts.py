"""Designs to start from, sized for the problem."""

from dataclasses import replace
from typing import NamedTuple

from mdcnn import limits
from mdcnn.design import Design, Word
from mdcnn.design.relatives import dense_rival, pyramid
from mdcnn.experiment.problem import Problem
from mdcnn.training import Shape

CONSTRUCTED, OPENED = "constructed", "opened"  # the starts that come with their weights
_DEEPEST = 24


class Start(NamedTuple):
    label: str
    help: str
    design: Design | None = None
    refusal: str = ""  # why it cannot be used here


def designs(problem: Problem) -> dict[str, Start]:
    """The dense ones store about as many parameters as the design that the page opens with."""
    grid = problem.grid or (problem.domain.dim,)
    # Three taps reach two cells further in each layer: deep enough to see every input, if it can.
    depth = min(max(max(grid) // 2, Shape.depth), _DEEPEST // len(grid))
    paper = Shape(depth=depth).design(max(grid))
    if problem.blueprint(paper).stored > limits.TRAINED_STORED.most:
        paper = replace(paper, readout="mean")
    zhou = Design((Word(1, 3, style="wide"),) * depth, "flat")
    usual = problem.blueprint(pyramid(grid) if problem.grid else Shape().design(grid[0]))
    return {
        "paper": Start("The paper's", "A few channels that keep their width.", paper),
        "zhou": Start("Zhou's", "A single channel that widens with each layer.", zhou),
        "pyramid": Start("Pyramid", "The usual CNN: it narrows as it deepens.", pyramid(grid)),
        "shallow": Start("Shallow dense", "One layer, with no filters.", dense_rival(usual, 1)),
        "deep": Start("Deep dense", "Four layers, with no filters.", dense_rival(usual, 4)),
    }
