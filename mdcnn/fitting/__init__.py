"""Target -> RidgeSum."""
