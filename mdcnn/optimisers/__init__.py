"""The optimisers that fits and training share. They see arrays of weights, and no model."""
