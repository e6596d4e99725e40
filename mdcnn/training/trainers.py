"""The Gauss-Newton trainer. `step(error)` makes many updates and returns the model to measure.

Examples are scaled for the model. `error` is the RMS error on unseen ones, in the same units: the
best guess at the noise.
"""

import numpy as np

from mdcnn.arrays import Array, rms
from mdcnn.optimisers.gauss_newton import inverse_root
from mdcnn.training.data import Examples
from mdcnn.training.initialisation import fresh_channels
from mdcnn.training.kernel import Single
from mdcnn.training.nesterov import BATCH, descend
from mdcnn.training.sampler import Sampler
from mdcnn.training.weight_vector import Model

_RATE = 0.085
_GENTLE = 0.68  # scales the rate if biases are shared: one rash update can switch a channel off
_DAMPING = 0.36  # times the RMS error
_PRIOR = 50.0  # the weight decay, as a precision that the layers share
_MEMORY = 14  # the running mean covers about the last one in so many steps
_BLOCK = 160  # weights, at the most
_ENTRIES = 1_500_000  # in all blocks together
_SAMPLE = 384  # examples from which the blocks are formed
_USUAL_WIDTH = 128  # positions, up to which a mean readout is held as firmly as other weights
_ROUND = 200  # updates, at the most
_EPOCHS = 8  # in one round, or a small table would be overfitted between two measurements
_REVIVAL = 6  # rounds between one new start of the dead channels and the next
_WORK = 5e7  # multiplications in one step, counting forward passes only
_LEAST_UPDATES = 16  # in one step, or measuring it would take most of the time


class GaussNewtonTrainer:
    """Momentum on small batches, preconditioned by diagonal blocks of the Gauss-Newton matrix.

    The matrix costs far more than a gradient, and a ReLU network's kinks keep any one update short.
    So it is factorised once for a *round* of many cheap updates. Their noise shakes the network out
    of poor minima, and a running mean of the weights removes it again. A step is one round, or part
    of one if the network is large.
    """

    label = "Gauss-Newton"

    def __init__(
        self, model: Model, examples: Examples, rng: np.random.Generator, anchor: Array
    ) -> None:
        """Weight decay pulls the taps towards `anchor`."""
        self._rng, self._examples, self._anchor = rng, examples, anchor
        self._sampler = Sampler(examples.y, rng)
        self._sentinels = self._sample()  # which tell when a step has blown up
        self._model = self._mean = model
        count, size = len(examples.y), len(model.weights)
        self._blocks = -(-size // min(_BLOCK, _ENTRIES // size))
        a_round = min(_ROUND, 20 + _EPOCHS * count // BATCH)
        work = BATCH * model.connections + size**2 / self._blocks  # of one update
        self._steps_a_round = int(np.ceil(a_round / max(_WORK / work, _LEAST_UPDATES)))
        self._updates = a_round // self._steps_a_round
        # A mean over many positions varies little, so its weights must be free to grow large.
        readout = model.wiring.spans()[-1]
        self._stiffness = np.ones(size)  # scales each weight's damping and decay
        self._stiffness[readout.first : -1] = min(_USUAL_WIDTH / readout.width, 1.0) ** 2
        self._decay = self._stiffness.copy()
        for _, biases in model.at(self._decay).layers():
            biases[:] = 0.0
        self._velocity = np.zeros(size)
        self._roots: Single = np.zeros((0, 0, 0), np.float32)
        self._steps = self._due = 0  # the roots are renewed at the second
        # Both scale the rate: the first recovers, the second never.
        self._care = 1.0
        self._calm = _GENTLE if any(layer.shared_bias for layer in model.origin.layers) else 1.0
        self._mark = 0, np.inf  # the step and error of the last gain, or of the last calming
        self._safe = np.inf, model, model  # the last error that was sound, its model and its mean
        self._live = np.zeros(1)  # that model's live channels, in each layer
        # Compile now, so that no step's time includes it.
        self._descend(0, 0.0, 0.0)
        model.jacobian(examples.thinned(1), np.ones(1))

    @staticmethod
    def suits(stored: int, multiplications: int) -> bool:
        """Whether a network with these counts is small enough."""
        return stored <= 50_000 and multiplications <= 400_000

    def step(self, error: float) -> Model:
        count = len(self._examples.y)
        self._undo_a_blow_up(error)
        # A given network's idle channels may be meant, or at work where there are few examples.
        if (self._steps + 1) % (_REVIVAL * self._steps_a_round) == 0 and not self._anchor.any():
            self._revive()
        if self._steps >= self._due:
            self._precondition()
        model = self._model = self._model.at(self._model.weights.copy())  # `_safe` keeps the old
        self._steps += 1
        self._calm_on_a_plateau(error)
        # Blocks each correct the same error, as if alone, so more blocks need a lower rate.
        rate = _RATE * self._care * self._calm
        rate /= np.sqrt(min(self._blocks, 6) * (1 + self._steps / (36 * self._steps_a_round)))
        prior = _PRIOR * min(error, 1.0) ** 2 / (count * max(len(model.wiring.layers), 7))
        prior = min(prior, 0.01)  # on few examples, more would flatten the network for good
        mean = self._descend(self._updates, rate * min(self._steps / 3, 1.0), prior)
        older = self._mean.centred_at(model.centres).weights
        self._mean = model.at(mean + max(1 - _MEMORY / self._steps, 0.0) * (older - mean))
        return self._mean

    def _sample(self) -> tuple[Examples, Array]:
        """Some examples, and what to multiply their residuals by."""
        rows, shares = self._sampler.draw(_SAMPLE)
        return self._examples.take(rows), np.sqrt(shares)

    def _revive(self) -> None:
        sample = self._sample()[0]
        model = self._model.centred_on(sample)
        new = fresh_channels(model, sample, self._rng)
        if not (kept := np.isnan(new)).all():
            self._model, self._mean = (
                model.at(np.where(kept, each.centred_at(model.centres).weights, new))
                for each in (model, self._mean)
            )
            self._velocity *= kept
            self._due = self._steps

    def _precondition(self) -> None:
        sample, scales = self._sample()
        self._model = self._model.centred_on(self._examples.thinned(_SAMPLE))
        # While the error is large, light damping would let one step switch whole layers off.
        damping = _DAMPING * self._safe[0] * (1 + 3 * self._safe[0])
        jacobian = self._model.jacobian(sample, scales)
        self._roots = _inverse_roots(jacobian, self._blocks, damping * self._stiffness)
        # The matrix changes fastest at first.
        self._due = self._steps + min(1 + self._steps // 4, self._steps_a_round)

    def _descend(self, updates: int, rate: float, prior: float) -> Array:
        """Move the model's weights in place, and give their mean on the way."""
        network = self._model.wiring, self._model.weights, self._model.centres
        pull = self._anchor, prior * self._decay
        draw = *self._examples, self._sampler.misses, *self._sampler.draw(updates * BATCH)
        return descend(*network, *draw, self._roots, self._velocity, rate, *pull)

    def _calm_on_a_plateau(self, error: float) -> None:
        """With no gain for a while, what is left may be the updates' own noise."""
        step, marked = self._mark
        if error < 0.99 * marked:
            self._mark = self._steps, error
        elif self._steps - step >= 5 * self._steps_a_round + step // 6:
            self._mark = self._steps, marked
            self._calm *= 0.6

    def _undo_a_blow_up(self, error: float) -> None:
        """If the last step doubled the error, or killed most of a layer, go back at half the rate.

        A dead layer can leave the error about as it was, and nothing brings the signal back.
        """
        sample, scales = self._sentinels
        now = rms(scales * self._model.residuals(sample))
        live = np.array([each.sum() for each in self._model.alive(sample)])
        if now <= 2 * max(self._safe[0], error) and (2 * live >= self._live).all():
            self._safe, self._live = (now, self._model, self._mean), live
            self._care = min(1.03 * self._care, 1.0)
        else:
            _, self._model, self._mean = self._safe
            self._velocity[:] = 0.0
            self._sampler.forget()
            self._care /= 2
            self._due = self._steps


def _inverse_roots(jacobian: Single, blocks: int, damping: Array) -> Single:
    """For each diagonal block G of J J'/n, the lower-triangular R with R'R = (G + damping)^-1."""
    weights, points = jacobian.shape
    size = 16 * -(-weights // (16 * blocks))  # whole vectors
    roots = np.zeros((-(-weights // size), size, size), np.float32)
    for root, first in zip(roots, range(0, weights, size), strict=True):
        rows = jacobian[first : first + size]
        block = rows @ rows.T / points  # unlike `normal_matrix`, this lets other threads run
        # A share of the diagonal damps weights of any scale, and outweighs float32's round-off.
        np.fill_diagonal(block, block.diagonal() * (1 + 6e-3) + damping[first : first + size])
        # If it is indefinite even so, the root is 0 and these weights sit this step out.
        root[: len(rows), : len(rows)] = inverse_root(block.T, 1e-12)
    return roots
