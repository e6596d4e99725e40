"""Reading and writing the user's files."""

import os
import uuid
from pathlib import Path

from mdcnn.errors import InputError, quote
from mdcnn.limits import Limit

PathLike = str | os.PathLike[str]
MEGABYTE = 1_000_000


def read(path: PathLike, limit: Limit) -> bytes:
    """The file's bytes; `limit` is in MB."""
    name = quote(path, 200)
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit.most * MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name} ({error.strerror}); check the path.") from None
    limit.refuse_above(len(data) / MEGABYTE, f"The file {name}", "use a smaller one")
    return data


def write(path: PathLike, data: bytes) -> None:
    """Write beside the file and then swap, so that a failure leaves an existing file whole."""
    final = Path(path).resolve()
    draft = final.with_name(f".{uuid.uuid4().hex}.part")
    try:
        try:
            draft.write_bytes(data)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {quote(path, 200)} ({error.strerror}); choose another place."
        ) from None


def app_folder() -> Path:
    """Where app.py, pages/ and data/ are: inside the package when installed, else the checkout."""
    package = Path(__file__).parent
    return package / "_app" if (package / "_app").is_dir() else package.parent
