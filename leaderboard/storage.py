"""Private files: gold, uploads and samples. Their names are random, never a user's.

They are in the data folder, or in a bucket. Either way the scorer reads them from a local disk.
"""

import errno
import hashlib
import logging
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from leaderboard import disk

COMPILED_KEPT = timedelta(days=30)
TEMPORARY_KEPT = timedelta(days=1)

logger = logging.getLogger(__name__)


class StorageUnavailable(Exception):
    """The fault is the site's, and may pass: the caller should try again later."""

    def __str__(self) -> str:
        return "The site cannot reach its storage, so nothing was taken. Try again soon."


class StorageFull(StorageUnavailable):
    def __str__(self) -> str:
        return "The site's storage is full, so nothing was taken. Tell the organisers."


@dataclass(frozen=True)
class Stored:
    name: str
    size: int
    checksum: str


def store(folder: str, file: "File[bytes]") -> Stored:
    """Keep a file under a new name. It is durable when this returns."""
    digest = hashlib.sha256()
    name = f"{folder}/{uuid.uuid4().hex}"
    with guarded():
        for chunk in file.chunks(1 << 20):
            digest.update(chunk)
    stored = Stored(name, file.size, digest.hexdigest())
    put(name, file)
    return stored


def put(name: str, file: "File[bytes]") -> None:
    """Keep a file under a name that is free."""
    with guarded():
        if not _is_local():
            default_storage.save(name, file)
            return
        path = Path(default_storage.path(name))
        try:
            require_room(0 if hasattr(file, "temporary_file_path") else file.size)
            default_storage.save(name, file)
            disk.flush(path, *path.parents[:3])  # Its folders may be new as well
        except OSError:
            with suppress(OSError):
                path.unlink()
            raise


def open_stored(name: str) -> IO[bytes]:
    with guarded():
        return local_copy(name).open("rb")


def local_copy(name: str) -> Path:
    with guarded():
        if not _is_local():
            return _cached(name)
        path = Path(default_storage.path(name))
        path.stat()
        return path


def discard(name: str) -> None:
    """Delete a file if that is possible now. Otherwise it goes later, as an orphan."""
    with suppress(StorageUnavailable), guarded():
        _cache_path(name).unlink(missing_ok=True)
        default_storage.delete(name)


def names() -> set[str]:
    found: set[str] = set()
    with guarded(), suppress(FileNotFoundError):  # The folder comes with the first file
        for folder in default_storage.listdir("")[0]:
            found.update(f"{folder}/{name}" for name in default_storage.listdir(folder)[1])
    return found


def is_own(name: str) -> bool:
    """Whether `store` could have given this name."""
    return bool(re.fullmatch(r"[a-z-]+/[0-9a-f]{32}", name))


def size(name: str) -> int | None:
    """None if there is no such file."""
    with guarded(), suppress(FileNotFoundError):
        return default_storage.size(name)
    return None


def stored_at(name: str) -> datetime:
    with guarded():
        return default_storage.get_modified_time(name)


def check() -> None:
    """Raise `StorageUnavailable` unless a file can be taken now."""
    with guarded():
        require_room(0)
    discard(store("probes", ContentFile(b"probe")).name)


def require_room(needed: int) -> None:
    """Files leave a reserve on the disk, so that the database can still be read and written."""
    if shutil.disk_usage(settings.DATA_DIR).free - needed < settings.MIN_FREE_BYTES:
        raise OSError(errno.ENOSPC, "The disk has less room than POLYBOARD_MIN_FREE_BYTES")


def place() -> str:
    """Where the files are, for whoever runs the site."""
    return str(settings.DATA_DIR) if _is_local() else "POLYBOARD_S3_BUCKET"


def compiled_folder() -> Path:
    return Path(settings.DATA_DIR, "compiled")


def clear_local_leftovers() -> None:
    """Remove what killed processes left on this machine, and compiled gold that is out of use."""
    disk.remove_unused(Path(settings.DATA_DIR, "tmp"), TEMPORARY_KEPT)
    disk.remove_unused(compiled_folder(), COMPILED_KEPT)


@contextmanager
def guarded() -> Iterator[None]:
    """Turn a failure of disk or bucket into the error that users read, and log its cause."""
    try:
        yield
    except OSError as error:
        logger.warning("Storage failed: %s", error)
        raise (StorageFull if error.errno in disk.FULL else StorageUnavailable) from error


def _is_local() -> bool:
    return isinstance(default_storage, FileSystemStorage)


def _cache_path(name: str) -> Path:
    return Path(settings.DATA_DIR, "cache", name.replace("/", "-"))


def _cached(name: str) -> Path:
    """A stored file never changes, so a copy is good for as long as it lasts."""
    path = _cache_path(name)
    with suppress(FileNotFoundError):
        os.utime(path)
        return path
    path.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        draft = Path(folder, "download")
        with draft.open("wb") as file:
            default_storage.download(name, file)  # type: ignore[attr-defined]
        disk.flush(draft)
        draft.replace(path)
    disk.trim(path.parent, settings.MAX_CACHE_BYTES)
    return path
