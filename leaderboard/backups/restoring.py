"""Restores an archive, of this release or an earlier one, into an empty site."""

import json
import shutil
import zlib
from pathlib import Path
from tempfile import TemporaryFile
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.cache import cache
from django.core.files import File
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from leaderboard import storage
from leaderboard.backups import FILES, FORMAT, MANIFEST, TABLES, rows
from leaderboard.models import Benchmark, Table, Team, Track, User
from scoring.errors import Refusal

Migration = tuple[str, str]


def restore(path: Path) -> None:
    """The site must be migrated, if it is created. Unless this succeeds, it is left empty."""
    _require_empty_site()
    with _open(path) as archive:
        migrations = _migrations(archive, path)
        for member in archive.namelist():
            if member.startswith(FILES):
                _put_file(archive, member)
        _require_empty_site()  # The files may have taken long
        if MigrationRecorder(connection).has_table():
            _drop_tables()
        _load(archive, migrations)
    call_command("migrate", verbosity=0)
    cache.clear()  # Pages are cached by revision, and the archive's revisions may be older


def _require_empty_site() -> None:
    """A first start leaves the built-in benchmarks, and an owner who has not logged in yet."""
    if not MigrationRecorder(connection).has_table():
        return
    of_a_first_start: dict[type[Model], dict[str, object]] = {
        Benchmark: {"built_in": True},
        Track: {"benchmark__built_in": True},
        Table: {"benchmark__built_in": True},
        User: {"is_superuser": True, "last_login": None},
        Team: {"personal_to__is_superuser": True},
        Team.members.through: {"user__is_superuser": True},
    }
    for model in rows.kept_models(apps):
        found = model._base_manager.exclude(**of_a_first_start.get(model, {}))
        if model._meta.app_label == "leaderboard" and found.exists():
            raise Refusal(
                f"This site already has data ({model._meta.verbose_name_plural}), which a restore "
                "would overwrite. Point POLYBOARD_DATA, and DATABASE_URL if set, at an empty site."
            )


def _open(path: Path) -> ZipFile:
    try:
        archive = ZipFile(path)
        if archive.testzip() is None:
            return archive
    except (BadZipFile, EOFError, NotImplementedError, RuntimeError, zlib.error):
        pass
    raise Refusal(f"{path} is not a backup of Polyboard, or it is cut short or damaged.")


def _migrations(archive: ZipFile, path: Path) -> list[Migration]:
    try:
        manifest = json.loads(archive.read(MANIFEST))
        release, is_newer = manifest["release"], manifest["format"] > FORMAT
        migrations = [] if is_newer else [(app, name) for app, name in manifest["migrations"]]
    except (KeyError, TypeError, ValueError):
        raise Refusal(f"{path} is not a backup of Polyboard: it has no manifest.") from None
    if is_newer or not set(migrations) <= set(MigrationLoader(None).graph.nodes):
        raise Refusal(f"{path} is from a newer Polyboard, {release}. Upgrade, then restore it.")
    return migrations


def _put_file(archive: ZipFile, member: str) -> None:
    name = member.removeprefix(FILES)
    if not storage.is_own(name):
        raise Refusal(f"The backup holds a file that Polyboard never stored: {member!r}.")
    # The old site may share this storage, so a file that is there whole is never touched.
    if storage.size(name) == archive.getinfo(member).file_size:
        return
    storage.discard(name)
    with storage.guarded(), TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file:
        with archive.open(member) as source:
            shutil.copyfileobj(source, file, 1 << 20)
        storage.put(name, File(file))


def _drop_tables() -> None:
    """Only the site's own: the database may hold others."""
    tables = connection.introspection.django_table_names(only_existing=True)
    with connection.schema_editor() as editor:
        for table in [*tables, MigrationRecorder.Migration._meta.db_table]:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _load(archive: ZipFile, migrations: list[Migration]) -> None:
    models = rows.kept_models(MigrationExecutor(connection).migrate(migrations).apps)
    tables = [model._meta.db_table for model in models]
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), tables):  # A migration may add rows
            cursor.execute(statement)
        for model, table in zip(models, tables, strict=True):
            try:
                with archive.open(f"{TABLES}{table}.jsonl") as lines:
                    rows.load(model, lines)
            except (DataError, KeyError) as error:
                raise Refusal(f"The table {table} could not be restored: {error}") from None
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
