"""One network in training. Nothing here depends on the clock, so a seed and steps reproduce it."""

import time
from dataclasses import replace
from functools import cache

import numpy as np

from mdcnn import limits, progress
from mdcnn.arrays import Array
from mdcnn.design import Design
from mdcnn.errors import InputError, quote
from mdcnn.network import Network
from mdcnn.threads import one_core
from mdcnn.training import health, initialisation
from mdcnn.training.data import Data, Examples
from mdcnn.training.shape import Shape, check_trainable
from mdcnn.training.snapshot import Ending, Record, Snapshot
from mdcnn.training.trainers import AdamTrainer, GaussNewtonTrainer
from mdcnn.training.weight_vector import Model

METHODS = {"auto": "Suited to the network", "plain": "Plain Adam"}
DEFAULT_SECONDS = 3.0
_HISTORY = 1000  # records
_PATIENCE = 50  # steps without a gain of 1%, or as many again as led to the last such gain


class Run:
    """`start` is a shape to train from scratch, or a network to fine-tune."""

    def __init__(
        self, start: Design | Shape | Network, data: Data, seed: int = 0, method: str = "auto"
    ) -> None:
        limits.SEED.check(seed)
        if method not in METHODS:
            raise InputError(f"There is no method {quote(method)}; choose {' or '.join(METHODS)}.")
        self.data, self.seed, self.method = data, seed, method
        self._tuning = isinstance(start, Network)
        rng = np.random.default_rng([seed, 2])
        with one_core(), np.errstate(all="ignore"):
            network = _first_network(start, data, method, rng)
            self._best = model = Model.of(network, data.spread)
            # A very large network is measured on fewer examples, to keep steps short.
            count = int(np.clip(4e8 / model.connections, 256, 8192))
            parts = data.training.thinned(min(count, 2048)), data.validation, data.test
            self._watched = [model.scaled(part.thinned(count)) for part in parts]
            first, self._first_squares = self._measure(model, 0)
            if not np.isfinite(first).all():
                raise InputError("The network overflows on these examples; start from another.")
            self._trainer = self._new_trainer(data.training, first.training, rng)
            self._health = self._diagnose(model)
        self._last_gain = first
        self.snapshot = Snapshot(
            self._trainer.label, 0, 0.0, (first,), first, None, self._health, cache(model.network)
        )

    @property
    def megabytes(self) -> float:
        """The memory held between steps, roughly: copies of the examples and of the weights."""
        return (3 * self.data.training.x.nbytes + 12 * self._best.weights.nbytes) / 1e6

    def step(self) -> Snapshot:
        """Train for some hundredths of a second, unless the run has ended."""
        old = self.snapshot
        if old.ended:
            return old
        began = time.thread_time()
        with one_core(), np.errstate(all="ignore"):
            model = self._trainer.step(old.best.validation / self._best.unit)
            record, squares = self._measure(model, old.steps + 1)
            ceiling = 1e6 * max(old.history[0].training, model.unit)
            diverged = not (np.isfinite(record).all() and record.training < ceiling)
            improved = not diverged and self._is_best(record, squares)
            if not diverged and old.steps % 4 == 0:
                self._health = self._diagnose(model)
        record = record._replace(seconds=old.seconds + time.thread_time() - began)
        if improved:
            self._best = model
        if record.validation < 0.99 * self._last_gain.validation:
            self._last_gain = record
        best = record if improved else old.best
        stalled = record.step - self._last_gain.step >= max(_PATIENCE, self._last_gain.step)
        history = old.history if len(old.history) < _HISTORY else old.history[::2]
        notes = (health.DIVERGED,) * diverged + self._health
        if not diverged and record.training > max(10 * best.training, 2 * model.unit):
            notes = (health.UNSTABLE, *notes)
        self.snapshot = Snapshot(
            old.method,
            record.step,
            record.seconds,
            history if diverged else (*history, record),
            best,
            "diverged" if diverged else "converged" if stalled else None,
            notes + (health.NOT_IMPROVED,) * (self._tuning and best.step == 0),
            cache(model.network) if improved else old.build,
        )
        return self.snapshot

    def stop(self, why: Ending = "stopped") -> Snapshot:
        if not self.snapshot.ended:
            self.snapshot = replace(self.snapshot, ended=why)
        return self.snapshot

    def stop_if_spent(self, seconds: float, steps: int | None) -> Snapshot:
        if self.snapshot.steps >= (steps or limits.STEPS.most):
            return self.stop("steps")
        return self.stop("time") if self.snapshot.seconds >= seconds else self.snapshot

    def refit(self) -> Network:
        """The best network, briefly trained on all rows. No rows are then left to measure it."""
        rows, error = self.data.all_rows, self.snapshot.best.validation
        watched = self._best.scaled(rows.thinned(8192))
        with one_core(), np.errstate(all="ignore"):
            trainer = self._new_trainer(rows, error, np.random.default_rng([self.seed, 3]))
            models = [self._best, *(trainer.step(error / self._best.unit) for _ in range(5))]
            errors = [np.sum(model.residuals(watched) ** 2) for model in models]
        return models[np.nanargmin(errors)].network()

    def _new_trainer(
        self, examples: Examples, error: float, rng: np.random.Generator
    ) -> AdamTrainer | GaussNewtonTrainer:
        """A trainer that starts from the best model, whose RMS error is `error`."""
        model = self._best
        examples = model.scaled(examples)
        if self.method == "plain":
            return AdamTrainer(model, examples, rng)
        if GaussNewtonTrainer.suits(model):  # taps decay towards a given network's, or else to 0
            return GaussNewtonTrainer(model, examples, rng, anchor=model.weights * self._tuning)
        # Adam moves every weight by its rate, whatever the error, and the layers' moves add up.
        rate = 1e-2 * min(error / model.unit, 1.0) / len(model.wiring.layers)
        return AdamTrainer(model.centred_on(examples.thinned(256)), examples, rng, rate)

    def _measure(self, model: Model, step: int) -> tuple[Record, Array]:
        """The errors, and each validation example's squared residual."""
        squares = [model.residuals(examples) ** 2 for examples in self._watched]
        errors = (float(np.sqrt(part.mean()) * model.unit) for part in squares)
        return Record(step, 0.0, *errors), squares[1]

    def _is_best(self, record: Record, squares: Array) -> bool:
        if record.validation >= self.snapshot.best.validation:
            return False
        if not self._tuning:
            return True
        # A given network yields only to a gain that the luck of the examples does not explain.
        gains = self._first_squares - squares
        is_sure = gains.mean() > 2 * gains.std() / np.sqrt(len(gains))
        return bool(is_sure) and record.training <= self.snapshot.history[0].training

    def _diagnose(self, model: Model) -> tuple[str, ...]:
        return health.diagnose(model, self._watched[0].thinned(256))


def train(run: Run, seconds: float | None = None, steps: int | None = None) -> Snapshot:
    """Step until the run ends or has used its seconds or steps. Ctrl-C keeps the best so far."""
    seconds = budget(seconds, steps)
    try:
        with one_core():
            while not (now := run.stop_if_spent(seconds, steps)).ended:
                text = f"Step {now.steps}, validation error {now.best.validation:.3g}"
                progress.report(now.share_used(seconds, steps), text)
                run.step()
    except KeyboardInterrupt:
        return run.stop()
    return run.snapshot


def budget(seconds: float | None, steps: int | None) -> float:
    """The seconds that a run may take, given either limit, both or neither. Both are checked."""
    if steps is not None:
        limits.STEPS.check(steps)
    if seconds is None:
        return DEFAULT_SECONDS if steps is None else limits.SECONDS.high
    limits.SECONDS.check(seconds)
    return seconds


def _first_network(
    start: Design | Shape | Network, data: Data, method: str, rng: np.random.Generator
) -> Network:
    if isinstance(start, Shape):
        start = start.design(data.dim)
    if isinstance(start, Design):
        begin = initialisation.stock if method == "plain" else initialisation.calibrated
        return begin(start, data, rng)
    if start.dim != data.dim:
        raise InputError(
            f"The network takes {start.dim} inputs and the examples have {data.dim}; "
            "choose examples that match it."
        )
    check_trainable(start.outline)
    return start
