from mdcnn import shell
from mdcnn.views.errors import layout

layout.draw(shell.context())
