"""The files in a zip, and the class that each one's folder names. Nothing is written to disk."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.files import MEGABYTE

_ZIP, _ENTRY = b"PK\x03\x04", b"PK\x01\x02"
_OF_WORKBOOKS = re.compile(r"(?i)\[content_types]\.xml|mimetype|content\.xml|xl/.*\.(xml|bin)")
_CLUTTER = re.compile(r"(?i)(^|/)(__MACOSX/|\.|(thumbs\.db|desktop\.ini|icon\r|)$)")  # and folders
_PART = re.compile(r"(?i)(.*[ _-])?(train(ing)?|test(ing)?|val(id(ation)?)?)([ _-]?(set|data))?")
_NAMED_IN_UTF8, _ENCRYPTED = 0x800, 0x1  # flags


class Member(NamedTuple):
    path: str
    entry: zipfile.ZipInfo


def open_zip(data: bytes) -> zipfile.ZipFile | None:
    """None unless it is a zip, and not a workbook."""
    if not data.startswith(_ZIP):
        return None
    # Listing takes memory for each entry. A Mac adds one beside every file.
    limits.PICTURES.refuse_above(data.count(_ENTRY) / 2.1, "The zip", "keep a sample of them")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return None
    return None if any(map(_OF_WORKBOOKS.fullmatch, archive.namelist())) else archive


def members(archive: zipfile.ZipFile, encoding: str | None) -> list[Member]:
    """Its files, without what systems leave behind, in the order of their names: 2 before 10."""
    named = (Member(_path(entry, encoding), entry) for entry in archive.infolist())
    found = [member for member in named if not _CLUTTER.search(member.path)]
    return sorted(found, key=lambda m: re.sub("[0-9]+", lambda n: n[0].zfill(20), m.path))


def _path(entry: zipfile.ZipInfo, encoding: str | None) -> str:
    name = entry.orig_filename
    if not entry.flag_bits & _NAMED_IN_UTF8:  # many programs write UTF-8 without saying so
        try:
            with suppress(UnicodeError):
                name = name.encode("cp437").decode(encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(
                f"There is no encoding {quote(encoding)}; name one such as utf-8 or cp866."
            ) from None
    return re.sub(r"^(\.{0,2}/)+", "", unicodedata.normalize("NFC", name).replace("\\", "/"))


def check_sizes(files: Sequence[Member]) -> None:
    """From the zip's own list. `unpack` never gives more than that says."""
    for _, entry in files:
        if entry.flag_bits & _ENCRYPTED:
            raise InputError("The zip has a password; pack it again without one.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The zip has an unusual compression; pack it again with Deflate.")
    path, entry = max(files, key=lambda file: file.entry.file_size)
    subject = f"The file {quote(path, 120)}"
    limits.CAREFUL_FILE.refuse_above(entry.file_size / MEGABYTE, subject, "make it smaller")
    total = sum(entry.file_size for _, entry in files) / MEGABYTE
    limits.UNPACKED.refuse_above(total, "The zip", "use fewer or smaller pictures")


def unpack(archive: zipfile.ZipFile, member: Member) -> bytes:
    try:
        with archive.open(member.entry) as file:
            return file.read(member.entry.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise InputError(
            f"The zip is damaged at {quote(member.path, 120)}; pack it again."
        ) from None


def folder_classes(paths: Sequence[str]) -> tuple[list[str | None], list[str]]:
    """Each file's class or None, and any folders such as train and test that were pooled.

    The classes are the outermost folders that differ. Folders within them only hold their files.
    """
    folders = [tuple(path.split("/")[:-1]) for path in paths]
    different, level, pooled = set(folders), 0, list[str]()
    while any(len(folder) > level + 1 for folder in different):
        names = sorted({folder[level] for folder in different if len(folder) > level})
        if len(names) > 1 and not all(map(_PART.fullmatch, names)):
            break
        pooled += names * (len(names) > 1)
        level += 1
    return [folder[level] if len(folder) > level else None for folder in folders], pooled
