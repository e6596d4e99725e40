"""An array as a picture inside a chart: thousands of rectangles would take too long to draw."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageColor

from mdcnn.arrays import Array


def data_uri(shares: Array, colours: Sequence[str]) -> str:
    """`shares` run from 0 to 1 through the evenly spaced `colours`; row 0 is the top."""
    stops = np.array([ImageColor.getrgb(colour) for colour in colours])
    places = np.linspace(0, 254, len(stops))
    palette = np.stack([np.interp(np.arange(256), places, part) for part in stops.T], axis=1)
    # NaN is the last entry, which is transparent.
    image = Image.fromarray(
        np.nan_to_num(np.rint(shares.clip(0, 1) * 254), nan=255).astype(np.uint8)
    )
    image.putpalette(palette.astype(np.uint8).tobytes())
    file = io.BytesIO()
    image.save(file, "PNG", transparency=255, compress_level=1)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
