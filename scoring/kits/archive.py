"""Checks what an organiser offers as a pack: its manifest alone, or a zip of the public side."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from scoring.errors import Refusal, listing, shown
from scoring.files import archives
from scoring.files.limits import Limits
from scoring.kits import layout
from scoring.kits.manifest import Manifest, read_manifest

_ADVICE = f"Zip the “{layout.PUBLIC}” folder alone, as “polyboard prepare” wrote it."
# Fewer than a prediction upload may have: any other hidden file could be a copy of the gold.
_HARMLESS = {".DS_Store", "Thumbs.db", "desktop.ini", "Icon\r"}


def inspect(file: IO[bytes], name: str, limits: Limits) -> tuple[Manifest, bool]:
    """The manifest, and whether the pack's files are with it. A zip may hold nothing else."""
    archive = archives.open_zip(file, name, limits)
    if archive is None:
        file.seek(0)
        return read_manifest(file, name), False
    archives.data_members(archive, name, limits)  # For its limits.
    members = [member for member in archive.namelist() if _matters(member)]
    root = _root(members, name)

    @contextmanager
    def open_file(listed: str) -> Iterator[IO[bytes]]:
        called = f"{listed} in {shown(name, 200)}"
        try:
            with archives.open_member(archive, root + listed, called, limits) as member:
                yield member
        except archives.DAMAGE:
            raise archives.damaged(called) from None

    with open_file(layout.MANIFEST) as member:
        manifest = read_manifest(member, layout.MANIFEST)
    own = {root + each for each in (layout.MANIFEST, layout.README, *manifest.files)}
    if strangers := [member for member in members if member not in own]:
        private = any(layout.PRIVATE in PurePosixPath(member).parts for member in strangers)
        what = "the private side, with the gold" if private else "files that are not the pack's"
        raise Refusal(f"{shown(name, 200)} holds {what}: {listing(strangers)}. {_ADVICE}")
    manifest.verify(open_file)
    return manifest, True


def _matters(member: str) -> bool:
    name = PurePosixPath(member).name
    return not (member.endswith("/") or name in _HARMLESS or name.startswith("._"))


def _root(members: list[str], name: str) -> str:
    found = [member for member in members if PurePosixPath(member).name == layout.MANIFEST]
    if not found:
        raise Refusal(
            f"{shown(name, 200)} is no input pack: it has no {layout.MANIFEST}. {_ADVICE}"
        )
    return found[0].removesuffix(layout.MANIFEST)
