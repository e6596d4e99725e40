"""A Vega-Lite chart as SVG, PDF, PNG or one HTML file that works offline."""

import html
import subprocess
import sys
import threading
from collections.abc import Mapping
from functools import cache
from string import Template
from typing import Any

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.export import metadata, renderer
from mdcnn.export.formats import Settings, check_ending, json_text

FIGURE_ENDINGS = {
    ".svg": "image/svg+xml",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".html": "text/html",
}
SECONDS = limits.FIGURE_SECONDS.most
_turns = threading.BoundedSemaphore(limits.FIGURES_AT_ONCE.most)
_PRINT_SIZE = {"width": 560, "height": 320}  # for a chart that would fill its container
_RECORDERS = {".svg": metadata.in_svg, ".pdf": metadata.in_pdf, ".png": metadata.in_png}

_PAGE = Template("""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data: blob:;
  style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="settings" content="$settings">
<title>mdcnn figure</title>
</head>
<body style="background: white">
<div id="chart"></div>
<script>$libraries</script>
<script>vegaEmbed("#chart", $spec, {renderer: "svg", actions: false});</script>
</body>
</html>
""")


def export_figure(spec: Mapping[str, Any], ending: str, settings: Settings = None) -> bytes:
    """`spec` holds its own data, under "datasets". Nothing is fetched."""
    check_ending(ending, FIGURE_ENDINGS, "figure")
    sizes = {side: size for side, size in _PRINT_SIZE.items() if spec.get(side) == "container"}
    chart, record = json_text({**spec, **sizes, "background": "white"}), json_text(settings or {})
    if ending == ".html":
        parts = {"settings": html.escape(record), "libraries": vega_libraries(), "spec": chart}
        return _PAGE.substitute(parts).encode()
    return _RECORDERS[ending](_render(ending, chart), record)


@cache
def vega_libraries() -> str:
    """JavaScript for a script element, which defines `vegaEmbed`, `vega` and `vegaLite`."""
    return _render(".js", "").decode()


def _render(ending: str, chart: str) -> bytes:
    """vl-convert holds the GIL, so in this process it would stall every other visitor."""
    if not _turns.acquire(timeout=SECONDS):
        raise InputError("Too many figures are being exported at once; try again in a minute.")
    try:
        return subprocess.run(
            [sys.executable, "-P", renderer.__file__, ending],  # -P: our files shadow no module
            input=chart.encode(),
            capture_output=True,
            timeout=SECONDS,
            check=True,
        ).stdout
    except subprocess.TimeoutExpired:
        raise InputError(
            f"The figure took over {SECONDS} seconds to draw; export a smaller one, or its data."
        ) from None
    except (subprocess.CalledProcessError, OSError) as error:
        raise InputError("The figure could not be drawn; export its data instead.") from error
    finally:
        _turns.release()
