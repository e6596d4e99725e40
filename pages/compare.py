from mdcnn import shell
from mdcnn.pages.compare import layout

layout.draw(shell.context())
