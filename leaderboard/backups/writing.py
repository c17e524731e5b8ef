"""Backs a site up while it runs."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from leaderboard import disk, storage
from leaderboard.backups import FILES, FORMAT, MANIFEST, TABLES, rows
from leaderboard.domain import orphans
from leaderboard.models import Benchmark
from scoring.errors import Refusal


@dataclass(frozen=True)
class Written:
    path: Path
    files: int
    lost: list[str]  # Rows name them, but the storage no longer has them
    displaced: Path | None  # Where an earlier one went that was written before a restore


def back_up(target: Path) -> Written:
    """The archive appears whole or not at all, and only its owner can read it.

    It goes beside an earlier one that may hold the last copy of a lost file.
    """
    earlier, is_anothers = _replaceable(target)
    with TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as folder:
        draft, tables = Path(folder, "archive"), Path(folder, "tables")
        draft.touch(0o600)
        tables.mkdir()
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            files, lost = _add_files_of_a_snapshot(archive, tables)
            for table in sorted(tables.iterdir()):
                archive.write(table, TABLES + table.name)
            archive.writestr(MANIFEST, json.dumps(_manifest(), indent=2))
        disk.flush(draft)
        while any(FILES + name in earlier for name in lost):
            target = target.with_stem(f"{target.stem}-incomplete")
            earlier, is_anothers = _replaceable(target)
        displaced = _set_aside(target) if is_anothers else None
        draft.replace(target)
    disk.flush(target.parent)
    return Written(target, files, lost, displaced)


def _set_aside(path: Path) -> Path:
    """After a return to an older backup, it may be the last copy of what came later."""
    aside = path
    while aside.exists():
        aside = aside.with_stem(f"{aside.stem}-before-restore")
    return path.rename(aside)


def _replaceable(path: Path) -> tuple[set[str], bool]:
    """The members of this site's earlier backup, if any, and whether another copy of it wrote that.

    Any other file is refused.
    """
    if not path.exists() or not path.stat().st_size:
        return set(), False
    try:
        with ZipFile(path) as archive:
            names, manifest = set(archive.namelist()), dict(json.loads(archive.read(MANIFEST)))
    except (BadZipFile, KeyError, TypeError, ValueError):
        names, manifest = set(), {}
    if not any(name.startswith(TABLES) for name in names):
        raise Refusal(f"{path} exists and is not a backup, so it was kept. Choose another name.")
    if manifest.get("site", _site()) != _site():
        raise Refusal(
            f"{path} is a backup of another site, so it was kept. "
            "Check POLYBOARD_DATA and DATABASE_URL, or choose another name."
        )
    born = orphans.database_born().isoformat()
    is_anothers = manifest.get("database", born) != born
    if is_anothers and str(manifest.get("created_at")) > born:
        raise Refusal(
            f"{path} is a backup of another copy of this site, as after a move, and may hold what "
            "this one lacks. It was kept. Check POLYBOARD_DATA and DATABASE_URL, or choose another "
            "name."
        )
    return names, is_anothers


def _site() -> str:
    """Tells sites apart. It outlasts a restore, as the first benchmark's salt does."""
    salt = Benchmark.objects.values_list("salt", flat=True).first() or ""
    return sha256(f"site {salt}".encode()).hexdigest()[:16]


def _add_files_of_a_snapshot(archive: ZipFile, tables: Path) -> tuple[int, list[str]]:
    """How many were added, and which are lost.

    A file goes only after its row. So one that has gone since a snapshot is not in the next.
    """
    copied: set[str] = set()
    missing: set[str] = set()
    while True:
        named = _dump_tables(tables)
        untried = named - copied - missing
        copied |= {name for name in sorted(untried) if _copy(name, archive)}
        missing |= untried - copied
        if untried <= copied:
            return len(named & copied), sorted(named & missing)


def _dump_tables(folder: Path) -> set[str]:
    """Write every table as it is at one instant. Return the names of that instant's files."""
    with _snapshot():
        for model in rows.kept_models(apps):
            with (folder / f"{model._meta.db_table}.jsonl").open("wb") as file:
                file.writelines(rows.dump(model))
        return orphans.named_files()


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one state of the database, and keeps no writer waiting."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take the write lock
    try:
        yield
    finally:
        connection.cursor().execute("ROLLBACK")


def _copy(name: str, archive: ZipFile) -> bool:
    if storage.size(name) is None:  # Opening it would log a failure for each
        return False
    try:
        source = storage.open_stored(name)
    except storage.StorageUnavailable as error:
        if isinstance(error.__cause__, FileNotFoundError):
            return False
        raise
    with source, archive.open(FILES + name, "w", force_zip64=True) as member:
        shutil.copyfileobj(source, member, 1 << 20)
    return True


def _manifest() -> dict[str, object]:
    return {
        "format": FORMAT,
        "site": _site(),
        "database": orphans.database_born().isoformat(),
        "release": version("polyboard"),
        "created_at": timezone.now().isoformat(),
        "migrations": MigrationLoader(connection).graph.leaf_nodes(),
    }
