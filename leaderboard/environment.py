"""Reads settings from the environment. A wrong one stops the start, and is named."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar

from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")


def setting(name: str, parse: Callable[[str], T], default: T) -> T:
    text = os.environ.get(name, "").strip()
    try:
        return parse(text) if text else default
    except (ValueError, ImproperlyConfigured) as error:
        raise ImproperlyConfigured(f"The setting {name} cannot be used: {error}") from None


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"{text!r} is not a whole number above 0, in digits alone")
    return int(text)


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in choices:
            raise ValueError(f"{text!r} is not among {', '.join(choices)}")
        return text

    return parse


def flag(text: str) -> bool:
    return one_of("1", "true", "0", "false")(text.lower()) in ("1", "true")


def data_path() -> Path:
    return setting("POLYBOARD_DATA", Path, Path("polyboard-data")).expanduser().resolve()


def data_folder() -> Path:
    folder = data_path()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "tmp").mkdir(exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"The setting POLYBOARD_DATA is wrong: {error}") from None
    return folder


def stored_secret(path: Path) -> str:
    """The secret in a file, generated at first use."""
    if not path.exists():
        with NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # Processes that start together must agree: a link appears whole, and only once.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
