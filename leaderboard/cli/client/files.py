"""Finds the files to send, and the paths that will name their tracks."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from scoring.benchmarks.seeds import called_seed
from scoring.errors import Refusal, listing
from scoring.files.archives import crc32s, list_members
from scoring.files.clutter import is_by_product, is_junk
from scoring.files.limits import DEFAULT_LIMITS

# An absolute path's own folders are tried this far up, where the rest names no track.
PARENTS_TRIED = 3


@dataclass(frozen=True)
class LocalFile:
    source: Path | None  # None sends the path alone
    path: str
    size: int = 0
    checksum: str = ""
    members: Sequence[str] | None = ()  # Of a zip. None if only the site can say what it holds
    crc32s: Sequence[int] = ()  # One for each of `run_paths`
    fault: str = ""  # Why it cannot be sent

    @property
    def run_paths(self) -> list[str]:
        return [f"{self.path}/{_legible(member)}" for member in self.members or ()] or [self.path]


def gather(arguments: Sequence[Path], excluded: Sequence[str] = ()) -> list[LocalFile]:
    """A relative path is sent as typed, and an absolute one loses the folders that all share.

    Either keeps a folder above it that names a seed.
    """
    absolute = [_whole(each).parent for each in arguments if not _is_plain(each)]
    shared = _above_seed(Path(os.path.commonpath(absolute))) if absolute else Path()
    files: dict[Path, LocalFile] = {}
    unmatched = set(excluded)
    for argument in arguments:
        start = _above_seed(Path.cwd()) if _is_plain(argument) else shared
        label = _whole(argument).relative_to(start)
        for source in _files_in(argument):
            path = (label / source.relative_to(argument)).as_posix()
            matches = {pattern for pattern in excluded if _is_within(path, pattern)}
            unmatched -= matches
            if not matches:
                files.setdefault(_whole(source), _read(source, _legible(path)))
    if unmatched:  # A slip in it would have the wrong file scored, for good
        has_zip = any(file.members for file in files.values())
        raise Refusal(
            f"--exclude {listing(sorted(unmatched))} matches no file or folder."
            + " It does not reach into a zip." * has_zip
        )
    if all(file.fault for file in files.values()):
        none = f"There is no file in {', '.join(map(str, arguments))}."
        raise Refusal(*[file.fault for file in files.values()] or [none])
    return [file for file in files.values() if not (file.fault and is_by_product(file.path))]


def with_more_folders(file: LocalFile) -> LocalFile:
    """Under a longer path, as `/data/zero-shot/swh/seed1.txt` needs."""
    parts = _whole(file.source or Path()).parts[1:]
    kept = parts[-(file.path.count("/") + 1 + PARENTS_TRIED) :]
    return replace(file, path=_legible("/".join(kept)))


def under_earlier_path(file: LocalFile, earlier: Iterable[str]) -> LocalFile:
    """A file that is given alone gets back the folders that it was first sent with."""
    whole = _legible(_whole(file.source or Path()).as_posix())
    fitting = [path for path in earlier if whole.endswith(f"/{path}")]
    return replace(file, path=max([file.path, *fitting], key=len))


def _is_within(path: str, pattern: str) -> bool:
    """Whether the pattern matches the file, or a folder above it, from the right."""
    own = PurePosixPath(path)
    return bool(PurePosixPath(pattern).parts) and any(x.match(pattern) for x in (own, *own.parents))


def _above_seed(shared: Path) -> Path:
    """A folder such as `seed2` stays in the path."""
    nearest = [shared, *shared.parents][:PARENTS_TRIED]
    return next((each.parent for each in nearest if called_seed(each.name)), shared)


def _is_plain(path: Path) -> bool:
    hidden = any(part.startswith(".") for part in path.parts)
    return bool(path.parts) and not path.is_absolute() and not hidden


def _whole(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))  # Not `resolve`: a link's own name counts


def _files_in(argument: Path) -> Iterator[Path]:
    if not argument.is_dir():
        yield argument
        return
    for folder, inner, names in os.walk(argument, followlinks=True):
        wanted = (name for name in inner if not is_junk(f"{name}/file"))
        inner[:] = sorted(name for name in wanted if not _leads_back(Path(folder, name)))
        yield from (Path(folder, name) for name in sorted(names) if not is_junk(name))


def _leads_back(folder: Path) -> bool:
    """A link to a folder above it would be followed round and round."""
    return folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve())


def _read(source: Path, path: str) -> LocalFile:
    try:
        if source.is_file():
            with source.open("rb") as file:
                checksum = hashlib.file_digest(file, "sha256").hexdigest()
                size, members = source.stat().st_size, _members(file, path)
                crcs = crc32s(file, path, members or (), DEFAULT_LIMITS)
                return LocalFile(source, path, size, checksum, members, crcs)
        if source.exists():
            fault = "is not an ordinary file. Save it as one first."
        else:
            fault = f"is a link to {source.readlink()}, which is missing."
    except OSError as error:
        fault = f"cannot be read: {error.strerror}."
    return LocalFile(None, path, fault=f"{source} {fault}")


def _members(file: IO[bytes], path: str) -> list[str] | None:
    try:
        return list_members(file, path, DEFAULT_LIMITS)
    except Refusal:  # It is damaged, or beyond a limit that the site may have raised
        return None


def _legible(path: str) -> str:
    """Without what is not text, and without the dots that would make a chosen folder junk."""
    return "/".join(part.lstrip(".") for part in "".join(filter(str.isprintable, path)).split("/"))
