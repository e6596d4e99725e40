"""An order for a sum's terms in which the target is seen to emerge."""

import numpy as np

from mdcnn.arrays import Array


def greedy_order(terms: Array, goal: Array) -> list[int]:
    """The columns of (n, m) values, each in turn the one that leaves least of the (n,) goal."""
    products = terms.T @ terms
    gains = 2 * goal @ terms - products.diagonal()
    order = []
    for _ in range(len(gains)):
        order.append(int(np.argmax(gains)))
        gains -= 2 * products[order[-1]]
        gains[order[-1]] = -np.inf
    return order
