from mdcnn import shell
from mdcnn.pages.layers import layout

layout.draw(shell.context())
