"""Words a failure of the database or the storage, in place of a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from django.db import DatabaseError, OperationalError, connection

from leaderboard.storage import StorageUnavailable

_NO_RIGHT = "42501"  # PostgreSQL's insufficient_privilege


@contextmanager
def in_words() -> Iterator[None]:
    try:
        yield
    except StorageUnavailable as error:
        raise click.ClickException(f"The storage failed: {error.__cause__ or error}") from None
    except OperationalError as error:
        setting = "POLYBOARD_DATA" if connection.vendor == "sqlite" else "DATABASE_URL"
        raise click.ClickException(f"The database in {setting} failed: {error}") from None
    except DatabaseError as error:
        if not _is_denied(error):
            raise
        raise click.ClickException(
            "The role in DATABASE_URL lacks rights in that database. Make it the owner, as in: "
            "ALTER DATABASE name OWNER TO role"
        ) from None


def _is_denied(error: BaseException | None) -> bool:
    if error is None:
        return False
    return getattr(error, "sqlstate", "") == _NO_RIGHT or _is_denied(error.__context__)
