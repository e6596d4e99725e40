from mdcnn import shell
from mdcnn.views.compare import layout

layout.draw(shell.context())
