"""Functions to approximate: the gallery, and typed formulas."""
