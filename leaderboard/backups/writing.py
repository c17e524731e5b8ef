"""Backs a site up while it runs."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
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
from scoring.errors import Refusal


@dataclass(frozen=True)
class Written:
    files: int
    lost: list[str]  # Rows name them, but the storage no longer has them


def back_up(target: Path) -> Written:
    """The archive appears whole or not at all, and only its owner can read it."""
    if target.exists() and target.stat().st_size and not _is_backup(target):
        raise Refusal(f"{target} exists and is not a backup, so it was kept. Choose another name.")
    with TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as folder:
        draft, tables = Path(folder, "archive"), Path(folder, "tables")
        draft.touch(0o600)
        tables.mkdir()
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            written = _add_files_of_a_snapshot(archive, tables)
            for table in sorted(tables.iterdir()):
                archive.write(table, TABLES + table.name)
            archive.writestr(MANIFEST, json.dumps(_manifest(), indent=2))
        disk.flush(draft)
        draft.replace(target)
    disk.flush(target.parent)
    return written


def _is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            names = archive.namelist()
    except BadZipFile:
        return False
    return MANIFEST in names and any(name.startswith(TABLES) for name in names)


def _add_files_of_a_snapshot(archive: ZipFile, tables: Path) -> Written:
    """A file goes only after its row. So one that has gone since a snapshot is not in the next."""
    copied: set[str] = set()
    missing: set[str] = set()
    while True:
        named = _dump_tables(tables)
        untried = named - copied - missing
        copied |= {name for name in sorted(untried) if _copy(name, archive)}
        missing |= untried - copied
        if untried <= copied:
            return Written(len(named & copied), sorted(named & missing))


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
        "release": version("polyboard"),
        "created_at": timezone.now().isoformat(),
        "migrations": MigrationLoader(connection).graph.leaf_nodes(),
    }
