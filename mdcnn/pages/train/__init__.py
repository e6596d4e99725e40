"""Watch a network learn."""
