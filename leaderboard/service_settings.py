"""Parsers for the settings that name a service. No message quotes a URL: it may hold a password."""

import ipaddress
import re
import shlex
import sys
from importlib.util import find_spec
from typing import Any
from urllib.parse import SplitResult, urlsplit

from environ import Env

POSTGRESQL_OPTIONS = {
    "connect_timeout": 5,
    # A connection whose other end has vanished is given up within half a minute.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
    # A process that froze, or lost its machine, must not keep a benchmark's lock.
    "options": "-c idle_in_transaction_session_timeout=45s",
}
MAIL_SCHEMES = ("smtp", "smtps", "smtp+tls", "smtp+ssl", "consolemail", "filemail", "memorymail")


def postgresql(text: str) -> dict[str, Any]:
    _split(text, "postgres", "postgresql")
    _require_library("psycopg", "psycopg[binary]")
    config: dict[str, Any] = Env.db_url_config(text)
    if not config.get("NAME"):
        raise ValueError("it names no database, as postgres://user:password@host/polyboard does")
    return config | {"OPTIONS": POSTGRESQL_OPTIONS | config.get("OPTIONS", {})}


def redis_url(text: str) -> str:
    parts = _split(text, "redis", "rediss")
    if not parts.hostname or not re.fullmatch(r"/?\d*", parts.path):
        raise ValueError("it should look like redis://host:6379/0")
    if parts.scheme == "rediss" and "ssl_cert_reqs" not in parts.query:
        # Without this, Celery would not check the server's certificate.
        return f"{text}{'&' if parts.query else '?'}ssl_cert_reqs=required"
    return text


def mail(text: str) -> dict[str, Any]:
    _split(text, *MAIL_SCHEMES)
    config: dict[str, Any] = Env.email_url_config(text)
    if text.startswith("smtp") and (not config["EMAIL_HOST"] or config["EMAIL_FILE_PATH"]):
        raise ValueError("it should look like smtp+tls://user:password@host:587, with / as %2F")
    return config


def origin(text: str) -> str:
    parts = _split(text, "https", "http")
    if not parts.hostname or parts.path.strip("/") or parts.query or parts.username:
        raise ValueError("it should look like https://board.example.org, with no path")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def proxy(text: str) -> str:
    return text if text == "*" else str(ipaddress.ip_address(text))


def secret_key(text: str) -> str:
    if len(text) < 50 or len(set(text)) < 5:
        raise ValueError("it needs 50 random characters or more, as from: openssl rand -hex 32")
    return text


def bucket(text: str) -> dict[str, str]:
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/[\w-]+)*/?", text):
        raise ValueError("it should look like my-bucket, or my-bucket/folder")
    _require_library("storages", "django-storages[s3]")
    name, _, folder = text.partition("/")
    return {"bucket_name": name, "location": folder.rstrip("/")}


def caches(redis: str) -> dict[str, Any]:
    if not redis:
        memory = "django.core.cache.backends.locmem.LocMemCache"
        return {"default": {"BACKEND": memory, "OPTIONS": {"MAX_ENTRIES": 3000}}}
    timeouts = {"socket_timeout": 0.5, "socket_connect_timeout": 0.5}
    backend = "leaderboard.redis_cache.SoftRedisCache"
    return {"default": {"BACKEND": backend, "LOCATION": redis, "OPTIONS": timeouts}}


def storages(bucket: dict[str, str], endpoint: str) -> dict[str, Any]:
    files: dict[str, Any] = {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    if bucket:
        options = bucket | {"endpoint_url": endpoint or None}
        files = {"BACKEND": "leaderboard.bucket.Bucket", "OPTIONS": options}
    static = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
    return {"default": files, "staticfiles": static}


def logging(level: str, style: str) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"line": {"()": f"leaderboard.logs.{style.title()}Formatter"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
        # Below warnings, libraries log paths, queries and headers.
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "leaderboard": {"level": level.upper()},
            "django": {"handlers": [], "level": "WARNING"},
            "django.request": {"level": "ERROR"},
            "waitress.queue": {"level": "ERROR"},
        },
    }


def _split(text: str, *schemes: str) -> SplitResult:
    try:
        parts = urlsplit(text)
        _ = parts.port
    except ValueError:
        raise ValueError("it is not a URL. In a password, write / as %2F and # as %23") from None
    if parts.scheme not in schemes:
        raise ValueError(f"it must start with {' or '.join(f'{each}://' for each in schemes)}")
    return parts


def _require_library(module: str, package: str) -> None:
    if not find_spec(module):
        command = shlex.join([sys.executable, "-m", "pip", "install", package])
        raise ValueError(f"it needs a library that is missing. Run: {command}")
