"""paper."""

from mdcnn.ui import shell

page = shell.context()
