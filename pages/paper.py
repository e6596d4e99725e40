from mdcnn import shell
from mdcnn.pages.paper import layout

layout.draw(shell.context())
