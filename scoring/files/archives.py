"""Zip archives, judged by their directory before anything is unpacked.

A member's name is only ever a key into the directory, never a path on disk.
"""

import io
import re
import struct
import zipfile
import zlib
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, cast

from scoring.errors import Refusal, listing
from scoring.files.clutter import is_junk
from scoring.files.inflating import Inflated
from scoring.files.limits import GB, MB, Limits, size_text

# What zipfile and gzip raise on damaged input.
DAMAGE = (
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    UnicodeError,
    struct.error,
    zipfile.BadZipFile,
    zlib.error,
)
# Listing a zip within a zip means reading through it. Beyond this much, each counts as one file.
_MOST_LOOKED_INTO = GB


def list_members(file: IO[bytes], name: str, limits: Limits) -> list[str]:
    """The names of a zip's data files; none if `file` is anything else, such as a workbook.

    NumPy's .npz is one file too, unless each of its arrays is named for a seed.
    An inner zip of several files is listed as a folder would be: `swh.zip/seed1.txt`.
    """
    try:
        archive = open_zip(file, name, limits)
        if archive is None or is_workbook(archive):
            return []
        members = data_members(archive, name, limits)
        if is_npz(name, members) and not all("seed" in member.lower() for member in members):
            return []
        zips = {member for member in members if member.lower().endswith(".zip")}
        if sum(archive.getinfo(member).file_size for member in zips) > _MOST_LOOKED_INTO:
            return members
        inner = {member: _inner_members(archive, member, limits) for member in zips}
        members = [path for member in members for path in inner.get(member, [member])]
        if len(members) > limits.archive_members:
            raise _too_many(name, limits)
        return members
    finally:
        file.seek(0)


def crc32s(file: IO[bytes], name: str, members: Sequence[str], limits: Limits) -> list[int]:
    """Of each listed member, or of a file that has none. It knows a file, zipped or not."""
    if archive := open_zip(file, name, limits) if members else None:
        return [archive.getinfo(split_member(archive, member)[0]).CRC for member in members]
    file.seek(0)
    crc = 0
    while chunk := file.read(MB):
        crc = zlib.crc32(chunk, crc)
    return [crc]


def split_member(archive: zipfile.ZipFile, path: str) -> tuple[str, str | None]:
    """The member that a listed path names, and the member of that one if it is a zip."""
    names = archive.namelist()
    outer = path if path in names else next((n for n in names if path.startswith(n + "/")), path)
    return outer, path[len(outer) + 1 :] or None


def _inner_members(archive: zipfile.ZipFile, member: str, limits: Limits) -> list[str]:
    # Whatever is wrong with an inner zip is said when it is read, and sinks no other member.
    with suppress(ValueError, *DAMAGE), open_member(archive, member, member, limits) as inner:
        end = b"".join(deque(iter(lambda: inner.read(MB // 4), b""), 2))  # Its directory is there.
        names = data_members(zipfile.ZipFile(io.BytesIO(end)), member, limits)
        if len(names) > 1 and not is_npz(member, names):
            return [f"{member}/{name}" for name in names]
    return [member]


def open_zip(file: IO[bytes], name: str, limits: Limits) -> zipfile.ZipFile | None:
    file.seek(0)
    if not is_zip(file.read(4)):
        return None
    guarded = _Guarded(file, MB + 2048 * limits.archive_members, _too_many(name, limits))
    try:
        return zipfile.ZipFile(cast(IO[bytes], guarded))
    except Refusal:
        raise
    except (*DAMAGE, ValueError):
        raise damaged(name) from None
    finally:
        guarded.largest_read = None


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return {"[Content_Types].xml", "xl/workbook.xml"} <= set(archive.namelist())


def is_npz(name: str, members: list[str]) -> bool:
    """By its ending, or by the names that NumPy gives to unnamed arrays."""
    return name.lower().endswith(".npz") or all(re.fullmatch(r"arr_\d+\.npy", m) for m in members)


def has_bare_formulas(file: IO[bytes], name: str, limits: Limits) -> bool:
    """Whether a workbook starts with formulas that have no stored value, as libraries write it."""
    with suppress(ValueError, *DAMAGE):
        if book := open_zip(file, name, limits):
            sheets = [part for part in book.namelist() if part.startswith("xl/worksheets/sheet")]
            tops = (open_member(book, sheet, name, limits).read(MB) for sheet in sheets[:10])
            return any(re.search(rb"</f>(<v ?/>|<v></v>)?</c>", top) for top in tops)
    return False


def data_members(archive: zipfile.ZipFile, name: str, limits: Limits) -> list[str]:
    members = [info for info in archive.infolist() if not is_junk(info.filename)]
    names = [info.filename for info in members]
    if len(members) > limits.archive_members:
        raise _too_many(name, limits)
    if (size := sum(info.file_size for info in members)) > limits.archive_bytes:
        raise Refusal(
            f"{name} unpacks to {size_text(size)}, over the limit of "
            f"{size_text(limits.archive_bytes)} for one archive. Send it in parts."
        )
    if not members:
        raise Refusal(f"{name} is an empty archive: it holds no data file. Zip the files again.")
    if any(member.endswith("/data.pkl") for member in names):
        raise Refusal(
            f"{name} is a PyTorch pickle, which is never loaded. "
            "Save the values as text, JSON or .npy."
        )
    if {"content.xml", "mimetype"} <= set(names) or "[Content_Types].xml" in names:
        raise Refusal(f"{name} is an office document, but not .xlsx. Save it as .xlsx or CSV.")
    if twice := [member for member, count in Counter(names).items() if count > 1]:
        raise Refusal(f"{name} holds several files named {listing(twice)}. Keep one of each.")
    return names


def open_member(archive: zipfile.ZipFile, member: str, name: str, limits: Limits) -> IO[bytes]:
    """Open a member, which messages call `name`, to be read from its start."""
    try:
        info = archive.getinfo(member)
    except KeyError:
        raise Refusal(f"{name} is not in the archive.") from None
    if info.file_size > limits.file_bytes:
        raise too_large(name, limits)
    check_method(info, name)
    try:
        is_deflated = info.compress_type == zipfile.ZIP_DEFLATED
        return cast(IO[bytes], Inflated(archive, info)) if is_deflated else archive.open(info)
    except (*DAMAGE, ValueError):
        raise damaged(name) from None


def check_method(info: zipfile.ZipInfo, name: str) -> None:
    if info.flag_bits & 1:
        raise Refusal(f"{name} is encrypted. Zip it again without a password.")
    # zipfile puts no bound on what one read of the other methods may unpack to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal(f"{name} is packed by an unusual method. Zip it with the usual one, deflate.")


def damaged(name: str) -> Refusal:
    return Refusal(
        f"{name} is a cut-off or damaged archive. Perhaps a copy or download was incomplete: "
        "pack it and send it again."
    )


def too_large(name: str, limits: Limits) -> Refusal:
    return Refusal(
        f"{name} is too large: unpacked, it is over the limit of {size_text(limits.file_bytes)} "
        "for one file. Leave out what is not needed, or write fewer digits."
    )


def _too_many(name: str, limits: Limits) -> Refusal:
    return Refusal(
        f"{name} holds too many files: the limit is {limits.archive_members:,} members for one "
        "archive. Send it in parts."
    )


class _Guarded:
    """A file that refuses a large read, since zipfile takes in a directory of any size at once."""

    def __init__(self, file: IO[bytes], largest_read: int, refusal: Refusal) -> None:
        self.file, self.refusal = file, refusal
        self.largest_read: int | None = largest_read
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if self.largest_read is not None and size > self.largest_read:
            raise self.refusal
        return self.file.read(size)
