from mdcnn import shell
from mdcnn.pages.overview import layout

layout.draw(shell.context())
