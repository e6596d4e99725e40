from mdcnn import shell
from mdcnn.pages.train import layout

layout.draw(shell.context())
