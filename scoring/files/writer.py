"""Writes text to a file, packed as its name promises."""

import gzip
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """An archive holds no time, so that the same predictions make the same file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        file: IO[bytes] | gzip.GzipFile = stack.enter_context(path.open("wb"))
        if path.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile(mode="wb", fileobj=file, mtime=0))
        elif path.suffix.lower() == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED))
            file = stack.enter_context(archive.open("prediction.txt", "w", force_zip64=True))
        file.writelines(line.encode() for line in lines)
