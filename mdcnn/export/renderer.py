"""The program that draws a figure: a Vega-Lite spec on standard input, the file on standard output.

It imports nothing of mdcnn, so that it starts quickly. Its one argument is the file's ending, or
".js" for the Vega libraries.
"""

import json
import re
import sys
from typing import Any

PRINT_PPI = 300
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LINKED_IMAGE = re.compile(r'<image\b[^>]*href="(?!data:|")')


def render(ending: str, spec: str) -> bytes:
    import vl_convert

    if ending == ".js":
        return vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]
    svg = vl_convert.vegalite_to_svg(_printable(json.loads(spec)), allowed_base_urls=[])
    if _LINKED_IMAGE.search(svg):  # the next step would fetch it
        raise ValueError("it links to an image")
    if ending == ".png":
        return vl_convert.svg_to_png(svg, ppi=PRINT_PPI)
    return vl_convert.svg_to_pdf(svg) if ending == ".pdf" else svg.encode()


def _printable(value: Any) -> Any:
    """Without the characters that XML forbids, at which vl-convert aborts."""
    if isinstance(value, dict):
        return {_printable(key): _printable(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_printable, value))
    return _NOT_XML.sub("", value) if isinstance(value, str) else value


if __name__ == "__main__":
    sys.stdout.buffer.write(render(sys.argv[1], sys.stdin.buffer.read().decode()))
