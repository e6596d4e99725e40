"""Fits: each takes a target or a table, and gives a `RidgeSum`."""
