"""Reading and writing the user's files."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mdcnn.errors import InputError, quote
from mdcnn.limits import Limit

PathLike = str | os.PathLike[str]
MEGABYTE = 1_000_000


def as_path(path: PathLike) -> Path:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or not text or "\0" in text:
        raise InputError(f"{quote(path)} is not the name of a file; give a path.")
    return Path(text)


def located(*paths: object) -> tuple[Path, ...]:
    """Where files really are, whatever the working directory becomes. Other values are skipped."""
    named = (path for path in paths if isinstance(path, str | os.PathLike))
    return tuple(Path(os.path.realpath(as_path(path))) for path in named)


def read(path: PathLike, limit: Limit) -> bytes:
    """The file's bytes; `limit` is in MB."""
    name = quote(path, 200)
    try:
        with as_path(path).open("rb") as file:
            data = file.read(limit.most * MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name} ({error.strerror}); check the path.") from None
    limit.refuse_above(len(data) / MEGABYTE, f"The file {name}", "use a smaller one")
    return data


def check_output(path: PathLike, endings: Collection[str], inputs: Iterable[object] = ()) -> str:
    """Refuse a path that `write` would fail on, or that is one of `inputs`; return its ending.

    Call this before the work, so that none is lost to a slip in the name.
    """
    name = as_path(path)
    (final,) = located(name)
    with _writing(path):
        if final.exists():
            if any(source.exists() and final.samefile(source) for source in located(*inputs)):
                raise InputError(
                    f"{quote(path, 200)} is the input itself, which would be lost; "
                    "choose another name."
                )
            if not final.is_file():
                raise InputError(f"{quote(path, 200)} is not a file; choose another name.")
            final.open("ab").close()
        if name.suffix.lower() not in endings:
            raise InputError(
                f"Cannot save this as {quote(name.name)}; end the name in {', '.join(endings)}."
            )
        if not final.parent.is_dir():
            raise InputError(
                f"The folder of {quote(path, 200)} does not exist; choose another place."
            )
        tempfile.TemporaryFile(dir=final.parent).close()
    return name.suffix.lower()


def write(path: PathLike, data: bytes) -> None:
    """Write beside the file and then swap, so that a failure leaves an existing file whole."""
    (final,) = located(path)
    draft = final.with_name(f".{uuid.uuid4().hex}.part")
    with _writing(path):
        try:
            with draft.open("wb") as file:
                if final.exists():  # before the data, which a private file must never show
                    shutil.copymode(final, draft)
                file.write(data)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {quote(path, 200)} ({error.strerror}); choose another place."
        ) from None


def app_folder() -> Path:
    """Where app.py, pages/ and data/ are: inside the package when installed, else the checkout."""
    package = Path(__file__).parent
    return package / "_app" if (package / "_app").is_dir() else package.parent
