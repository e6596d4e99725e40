from mdcnn import shell
from mdcnn.pages.errors import layout

layout.draw(shell.context())
