"""How the error falls, and where it lies."""
