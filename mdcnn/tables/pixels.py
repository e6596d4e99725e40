"""One picture file becomes grey cells."""

WHITE = 255.0
