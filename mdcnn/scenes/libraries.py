"""The Vega libraries, kept on disk because vl-convert takes seconds to bundle them."""

from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from mdcnn import files
from mdcnn.errors import InputError
from mdcnn.export.figures import vega_libraries


@cache
def vega() -> str:
    path = Path(__file__).parent / "__pycache__" / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError, UnicodeError):
        return path.read_text("utf-8")
    text = vega_libraries()
    with suppress(OSError, InputError):  # an install that cannot be written to is only slower
        path.parent.mkdir(exist_ok=True)
        files.write(path, text.encode())
    return text
