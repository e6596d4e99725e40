"""One picture file becomes grey cells."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.geometry import Grid

WHITE = 255.0
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "PPM")  # none needs another program
ENDINGS = ("png", "jpg", "jpeg", "jfif", "gif", "bmp", "webp", "tif", "tiff", "pgm", "ppm", "pbm")
_TURNED = (5, 6, 7, 8)  # the EXIF orientations that swap rows and columns
_LIGHT = 224  # a drawing this light would be lost on white


class NoPicture(InputError):
    """A file that cannot be decoded."""


def is_picture(data: bytes) -> bool:
    """By content. A table may start as a picture does, with BM or P1, but holds no zero bytes."""
    try:
        with opened(data, ""):
            return b"\0" in data[:4096] or data.startswith((b"P4\n", b"P5\n", b"P6\n"))
    except NoPicture:
        return data.startswith((b"\x89PNG", b"\xff\xd8\xff"))
    except InputError:  # too large, which reading it will say
        return b"\0" in data[:4096]


@contextmanager
def opened(data: bytes, name: str) -> Iterator[Image.Image]:
    """The picture, not yet decoded. Any fault that shows inside is put down to the file."""
    subject, way_out = f"The picture {quote(name, 120)}", "make it smaller"
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata, and of sizes
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        limits.PICTURE.refuse_above(image.width * image.height / 1e6, subject, way_out)
        yield image
    except Image.DecompressionBombError:
        limits.PICTURE.refuse_above(np.inf, subject, way_out)
    except InputError:
        raise
    except Exception:  # each decoder has errors of its own
        raise NoPicture(
            f"The file {quote(name, 120)} is no picture, or is damaged; "
            "remove it, or save it again as PNG or JPEG."
        ) from None


def upright_size(image: Image.Image) -> Grid:
    """Its rows and columns as a viewer shows it."""
    is_turned = "exif" in image.info and image.getexif().get(ExifTags.Base.Orientation) in _TURNED
    return image.size if is_turned else image.size[::-1]


def shrink_early(image: Image.Image, grid: Grid) -> None:
    """A JPEG can be decoded at down to an eighth of its size, which is far quicker."""
    image.draft("L", (4 * max(grid), 4 * max(grid)))


def grey_cells(image: Image.Image, grid: Grid) -> NDArray[np.float32]:
    """The whole picture, upright and stretched to the grid, row by row from 0 to `WHITE`."""
    ImageOps.exif_transpose(image, in_place=True)
    size = (grid[1], grid[0])
    if image.mode.startswith(("I", "F")):  # 16 bits, or floats from 0 to 1
        values = np.asarray(image.convert("F").resize(size, Image.Resampling.BILINEAR))
        white = 65535.0 if image.mode != "F" else 1.0 if values.max() <= 1 else WHITE
        return np.nan_to_num(values / np.float32(white / WHITE)).clip(0, WHITE).ravel()
    grey = _on_ground(image) if image.has_transparency_data else image.convert("L")
    return np.asarray(grey.resize(size, Image.Resampling.BILINEAR), np.float32).ravel()


def _on_ground(image: Image.Image) -> Image.Image:
    """What is transparent becomes white, or black if all that is drawn is white."""
    grey, alpha = image.convert("RGBA").convert("LA").split()
    is_light = not any(grey.histogram(alpha)[:_LIGHT])
    return Image.composite(grey, Image.new("L", image.size, 0 if is_light else 255), alpha)
