"""One run of a study: the rows that it learns from, and the test that it ends with."""

from dataclasses import replace

import numpy as np

from mdcnn.arrays import Indices, rms
from mdcnn.errors import InputError
from mdcnn.network import Network
from mdcnn.training import Data, Run, Snapshot

TESTED = 2048  # examples, at most


class TrialRun(Run):
    """A larger network watches fewer examples as it trains, so all end on one and the same test."""

    def stop_if_spent(self, seconds: float, steps: int | None) -> Snapshot:
        now = super().stop_if_spent(seconds, steps)
        if now.ended:
            x, y = self.data.test.thinned(TESTED)
            found = self.outputs(x)
            error = np.mean(found.argmax(axis=1) != y) if self.data.classes else rms(found - y)
            best = now.best._replace(test=float(error))
            self.snapshot = replace(now, best=best, build=_not_kept)
        return self.snapshot


def _not_kept() -> Network:
    """Its weights would keep its examples in memory."""
    raise InputError("A study keeps no networks; train the design by itself.")


def with_fewer_rows(data: Data, count: int, seed: int) -> Data:
    """Training rows at random, with every class in about its true share. More include fewer."""
    labels = data.training.y * bool(data.classes)
    shuffled: Indices = np.random.default_rng([seed, 5]).permutation(len(labels))
    places = np.empty(len(labels))  # how far through its class each of them is
    for label in np.unique(labels):
        members = labels[shuffled] == label
        places[members] = np.arange(members.sum()) / members.sum()
    rows = shuffled[np.argsort(places, kind="stable")[:count]]
    return replace(data, training=data.training.take(np.sort(rows)))
