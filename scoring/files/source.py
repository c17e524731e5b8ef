"""Opens a file and takes off its packing, whatever it is called."""

import gzip
import io
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast
from zipfile import ZipFile

from scoring.errors import Refusal, listing, shown
from scoring.files import archives, clutter
from scoring.files.limits import DEFAULT_LIMITS, Limits, size_text

# Small enough for the arrays made from one chunk to stay in the processor's cache.
CHUNK = 512 * 1024
# An archive, and one level of archives inside it.
_MOST_LAYERS = 2


@dataclass
class Source:
    """The unpacked bytes of one file. They can be read more than once."""

    name: str
    limits: Limits
    file: io.BufferedReader  # As it is stored.
    stream: IO[bytes]
    progress: Callable[[float], None] | None = None
    is_workbook: bool = False

    def head(self, size: int = 4096) -> bytes:
        return next(self.chunks(size), b"")

    def chunks(self, size: int = CHUNK) -> Iterator[bytes]:
        total, stored = 0, max(os.fstat(self.file.fileno()).st_size, 1)
        try:
            self.stream.seek(0)
            while chunk := self.stream.read(size):
                total += len(chunk)
                if total > self.limits.file_bytes:
                    raise archives.too_large(self.name, self.limits)
                yield chunk
                if self.progress:
                    self.progress(min(self.file.tell() / stored, 1.0))
        except archives.DAMAGE:
            if self.stream is self.file:
                raise  # A failing disk is not the file's fault.
            raise archives.damaged(self.name) from None


@contextmanager
def open_source(
    path: str | Path,
    *,
    member: str | None = None,
    name: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
) -> Iterator[Source]:
    """Open a plain, gzip or zip file. A zip holds one data file, or `member` names one."""
    path = Path(path)
    with ExitStack() as stack:
        called = shown(name or member or path.name, 200)
        file = stack.enter_context(_open(path, called, limits))
        source = Source(called, limits, file, file, progress)
        _unpack(source, member, stack)
        if source.stream is file and os.fstat(file.fileno()).st_size > limits.file_bytes:
            raise archives.too_large(called, limits)
        with _naming_bare_formulas(source):
            yield source
        if progress:
            progress(1.0)


def _open(path: Path, name: str, limits: Limits) -> io.BufferedReader:
    # An OSError is left to the caller: on a server, a missing file is not the submitter's fault.
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Refusal(f"{name} is a folder or a pipe. Name one file.")
    if status.st_size > limits.upload_bytes:
        raise Refusal(
            f"{name} is too large: {size_text(status.st_size)}, over the limit of "
            f"{size_text(limits.upload_bytes)} for one upload. Compress it, or send it in parts."
        )
    return path.open("rb")


def _unpack(source: Source, member: str | None, stack: ExitStack) -> None:
    for layer in range(_MOST_LAYERS + 1):
        head = source.head(4)
        if head.startswith(b"\x1f\x8b"):
            source.stream.seek(0)
            unpacked = cast(IO[bytes], gzip.GzipFile(fileobj=source.stream, mode="rb"))
        elif archives.is_zip(head):
            if layer:
                source.stream = stack.enter_context(_spooled(source))
            archive = archives.open_zip(source.stream, source.name, source.limits)
            if archive is None or archives.is_workbook(archive):
                source.is_workbook = archive is not None
                return
            chosen, member = archives.split_member(archive, member or _only_member(source, archive))
            unpacked = archives.open_member(archive, chosen, source.name, source.limits)
        else:
            return
        source.stream = stack.enter_context(unpacked)
    raise Refusal(
        f"{source.name} has archives nested too deeply: the limit is one level of archives inside "
        "an archive. Zip the plain files."
    )


def _only_member(source: Source, archive: ZipFile) -> str:
    members = archives.data_members(archive, source.name, source.limits)
    member, *others = clutter.likeliest(members)
    if others and archives.is_npz(source.name, members):
        raise Refusal(
            f"{source.name} is a NumPy archive of several arrays: "
            f"{listing(each.removesuffix('.npy') for each in members)}. Save the values as one "
            "flat array in the test set's order (np.concatenate joins lists), or with their ids "
            "as CSV or JSON."
        )
    if others:
        raise Refusal(
            f"{source.name} holds several files where one is expected: "
            f"{listing([member, *others])}. Keep only the one to be read."
        )
    source.name = f"{shown(member, 200)} in {source.name}"
    return member


@contextmanager
def _naming_bare_formulas(source: Source) -> Iterator[None]:
    """They read as empty cells, which matters only if the file is refused."""
    try:
        yield
    except Refusal as refusal:
        if refusal.question or not source.is_workbook:
            raise
        if not archives.has_bare_formulas(source.stream, source.name, source.limits):
            raise
        cause = (
            f"{source.name} has formulas without a stored value, which count as empty. "
            "Open and save it in a spreadsheet program, or write the values themselves."
        )
        raise Refusal(cause, *refusal.problems) from None


@contextmanager
def _spooled(source: Source) -> Iterator[IO[bytes]]:
    """A nameless copy of a packed zip, whose reader jumps about."""
    from tempfile import TemporaryFile

    with TemporaryFile() as copy:
        copy.writelines(source.chunks())
        yield copy
