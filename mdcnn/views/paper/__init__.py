"""A short guide to the paper, and a check of its claims."""
