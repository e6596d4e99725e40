from mdcnn import shell
from mdcnn.views.train import layout

layout.draw(shell.context())
