"""One network in training. Nothing here depends on the clock, so a seed and steps reproduce it."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from mdcnn import limits, progress
from mdcnn.arrays import Array
from mdcnn.design import Design
from mdcnn.errors import InputError, quote
from mdcnn.network import Network
from mdcnn.threads import one_core
from mdcnn.training import health
from mdcnn.training.data import Data, checked_inputs
from mdcnn.training.judge import Judge, marks_of
from mdcnn.training.learner import Candidate, Learner, NewtonLearner
from mdcnn.training.shape import Shape, check_trainable
from mdcnn.training.snapshot import Ending, Snapshot
from mdcnn.training.trainers import GaussNewtonTrainer

METHODS = {"auto": "Suited to the network", "plain": "Plain Adam"}
DEFAULT_SECONDS, CLASS_SECONDS = 3.0, 5.0
_HISTORY = 1000  # records
_PATIENCE = 50  # steps without a gain of 2% in the loss, or as many again as led to the last one


class Run:
    """`start` is a design or shape to train from scratch, or a network to fine-tune."""

    def __init__(
        self, start: Design | Shape | Network, data: Data, seed: int = 0, method: str = "auto"
    ) -> None:
        limits.SEED.check(seed)
        if method not in METHODS:
            raise InputError(f"There is no method {quote(method)}; choose {' or '.join(METHODS)}.")
        self.data, self.seed, self.method = data, seed, method
        start = start.design(data.dim) if isinstance(start, Shape) else start
        self._tuning = isinstance(start, Network)
        self._lacking = start.lacking if isinstance(start, Design) else ""
        self._stored = _checked_size(start, data)[0]
        self._order = None  # in which the network reads the inputs, if they are shuffled
        if self._lacking == "locality":
            self._order = np.random.default_rng([seed, 4]).permutation(data.dim)
            data = data.shuffled(self._order)
        with one_core(), np.errstate(all="ignore"):
            self._learner = _learner(start, data, method, np.random.default_rng([seed, 2]))
            self._best = self._learner.first
            self._judge = Judge(data, self._learner.watched, self._best, self._tuning)
            self._last_gain = self._judge.first
            if self._judge.has_diverged(self._judge.first):
                raise InputError("The network overflows on these examples; start from another.")
            self._health = self._diagnose(self._best)
        first, build = self._judge.first.record, self._builder(self._best)
        label = self._learner.label
        self.snapshot = Snapshot(label, 0, 0.0, (first,), first, None, self._health, build)

    @property
    def megabytes(self) -> float:
        """The memory held between steps, roughly: copies of the examples and of the weights."""
        copies = 1 if self.data.classes else 3
        return (copies * self.data.training.x.nbytes + 96 * self._stored) / 1e6

    def step(self) -> Snapshot:
        """Train for some hundredths of a second, unless the run has ended."""
        old, judge = self.snapshot, self._judge
        if old.ended:
            return old
        with one_core(), np.errstate(all="ignore"):
            began = time.thread_time()
            candidate = self._learner.step(old.best.validation)
            new = judge.measure(candidate, old.steps + 1)
            diverged = judge.has_diverged(new)
            improved = not diverged and judge.accepts(new)
            if not diverged and old.steps % 4 == 0:
                self._health = self._diagnose(candidate)
            record = new.record._replace(seconds=old.seconds + time.thread_time() - began)
        if improved:
            self._best = candidate
        if new.loss < 0.98 * self._last_gain.loss:
            self._last_gain = new
        best, gained = record if improved else old.best, self._last_gain.record.step
        stalled = record.step - gained >= max(_PATIENCE, gained)
        history = old.history if len(old.history) < _HISTORY else old.history[::2]
        notes = (health.DIVERGED,) * diverged + self._health
        if not diverged and judge.is_unstable(new):
            notes = (health.UNSTABLE, *notes)
        now = Snapshot(
            old.method,
            record.step,
            record.seconds,
            history if diverged else (*history, record),
            best,
            None,
            notes + (health.NOT_IMPROVED,) * (self._tuning and best.step == 0),
            self._builder(candidate) if improved else old.build,
        )
        if diverged or stalled:
            self._end(now, "diverged" if diverged else "converged")
        else:
            self.snapshot = now
        return self.snapshot

    def stop(self, why: Ending = "stopped") -> Snapshot:
        if not self.snapshot.ended:
            self._end(self.snapshot, why)
        return self.snapshot

    def stop_if_spent(self, seconds: float, steps: int | None) -> Snapshot:
        """Stop at the step nearest to `seconds`, and start none that would end a tenth late."""
        now = self.snapshot
        if now.steps >= (steps or limits.STEPS.most):
            return self.stop("steps")
        recent = [record.seconds for record in now.history[-4:]]
        coming = max(np.diff(recent), default=0.0)
        is_spent = now.seconds + coming - seconds >= min(coming / 2, 0.08 * seconds)
        return self.stop("time") if is_spent else now

    def outputs(self, x: ArrayLike) -> Array:
        """The best weights' (n,) values or (n, classes) scores, even where no Network has them."""
        points = checked_inputs(x, self.data.dim)
        with one_core(), np.errstate(all="ignore"):
            return self._best.outputs(points if self._order is None else points[:, self._order])

    def refit(self) -> Network:
        """The best network, briefly trained on all rows. No rows are then left to measure it."""
        network, error = self.snapshot.network, self.snapshot.best.validation
        if self.data.classes:
            return network
        data = replace(self.data, training=self.data.all_rows)
        watched = data.training.thinned(8192)
        with one_core(), np.errstate(all="ignore"):
            learner = _learner(network, data, self.method, np.random.default_rng([self.seed, 3]))
            candidates = [learner.first, *(learner.step(error) for _ in range(5))]
            errors = [marks_of(each, watched).mean() for each in candidates]
        return candidates[np.nanargmin(errors)].network()

    def _end(self, now: Snapshot, why: Ending) -> None:
        """A classifier's running estimates give way to one full measurement of its best weights."""
        if self.data.classes and now.best.step:
            with one_core(), np.errstate(all="ignore"):
                self._best = self._learner.finished(self._best)
                best = self._judge.settled(self._best, now.best)
            first = now.history[0]
            if self._tuning and best.validation > first.validation:
                self._best, notes = self._learner.first, (*now.notes, health.NOT_IMPROVED)
                now = replace(now, best=first, notes=notes, build=self._builder(self._best))
            else:
                history = tuple(best if each.step == best.step else each for each in now.history)
                now = replace(now, best=best, history=history, build=self._builder(self._best))
        self.snapshot = replace(now, ended=why)

    def _builder(self, candidate: Candidate) -> Callable[[], Network]:
        if self._lacking:
            return partial(_refuse_network, self._lacking)
        return cache(candidate.network)

    def _diagnose(self, candidate: Candidate) -> tuple[str, ...]:
        return candidate.diagnose(self._judge.training.thinned(256))


def train(run: Run, seconds: float | None = None, steps: int | None = None) -> Snapshot:
    """Step until the run ends or has used its seconds or steps. Ctrl-C keeps the best so far."""
    seconds = budget(seconds, steps, CLASS_SECONDS if run.data.classes else DEFAULT_SECONDS)
    try:
        with one_core():
            while not (now := run.stop_if_spent(seconds, steps)).ended:
                text = f"Step {now.steps}, validation error {now.best.validation:.3g}"
                progress.report(now.share_used(seconds, steps), text)
                run.step()
    except KeyboardInterrupt:
        return run.stop()
    return run.snapshot


def budget(seconds: float | None, steps: int | None, usual: float = DEFAULT_SECONDS) -> float:
    """The seconds that a run may take, given either limit, both or neither. Both are checked."""
    if steps is not None:
        limits.STEPS.check(steps)
    if seconds is None:
        return usual if steps is None else limits.SECONDS.high
    limits.SECONDS.check(seconds)
    return seconds


def _learner(start: Design | Network, data: Data, method: str, rng: np.random.Generator) -> Learner:
    is_small = GaussNewtonTrainer.suits(*_checked_size(start, data))
    if method == "auto" and is_small and not data.classes:
        return NewtonLearner(start, data, rng)
    from mdcnn.training.torch_learner import TorchLearner  # torch takes seconds to import

    return TorchLearner(start, data, rng, plain=method == "plain")


def _checked_size(start: Design | Network, data: Data) -> tuple[int, int]:
    """Its stored parameters and multiplications, if it can be trained on these examples."""
    if isinstance(start, Design):
        blueprint = data.blueprint(start)
        return blueprint.stored, blueprint.multiplications
    way_out = "choose examples that match it"
    if start.dim != data.dim:
        raise InputError(
            f"The network takes {start.dim} inputs and the examples have {data.dim}; {way_out}."
        )
    shapes = np.shape(start.constant), np.shape(data.classes or 0)
    if shapes[0] != shapes[1]:
        gives, need = (
            f"scores for {shape[0]} classes" if shape else "a number" for shape in shapes
        )
        raise InputError(f"The network gives {gives} and the examples need {need}; {way_out}.")
    if start.classes and start.classes != data.classes:
        raise InputError(f"The network's classes are not those of the examples; {way_out}.")
    check_trainable(start.outline)
    return start.outline.stored, start.outline.multiplications + start.readout.size


def _refuse_network(lacking: str) -> Network:
    raise InputError(f"A design that lacks {lacking} is only measured; train it whole to keep it.")
