"""Log lines, as JSON or as text. They hold no label and no token, whichever library writes them."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

from django.db import OperationalError

# What the `extra` of a logging call may add to a line.
FIELDS = ("job", "kind", "attempt", "run", "method", "route", "status_code", "ms")
# Any other error's text could quote a label, a query's values or a request.
QUOTABLE = (OSError, OperationalError, ImportError)
WRONG_HOST = "A request named a host that is in neither POLYBOARD_URL nor POLYBOARD_HOSTS"
SECRET = re.compile(r"[\w-]{30,}|(?<=://)[^/\s]+(?=@)")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_entry(record), default=str)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        head = [entry.pop(key) for key in ("time", "level", "logger", "message")]
        stack = entry.pop("stack", [])
        line = " ".join([*head, *(f"{key}={value}" for key, value in entry.items())])
        return "\n  ".join([line, *stack])


def route_of(request: object) -> str:
    """The pattern that a request matched. Its path could hold an invitation or a reset key."""
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "(no route)"


def _entry(record: logging.LogRecord) -> dict[str, Any]:
    entry = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": _message(record),
    }
    if record.name == "django.security.DisallowedHost":  # Its advice names Django's own setting
        return entry | {"message": WRONG_HOST}
    entry |= {name: getattr(record, name) for name in FIELDS if hasattr(record, name)}
    if record.exc_info and (error := record.exc_info[1]):
        return entry | _failure(error)
    return entry


def _message(record: logging.LogRecord) -> str:
    message = record.getMessage().partition("\n")[0]  # Celery appends whole stacks
    request = getattr(record, "request", None)
    if path := getattr(request, "path", None):  # Django ends its message with the path
        message = re.sub(r": /.*", lambda _: f": {route_of(request)}", message)
        if len(path) > 1 and path != route_of(request):
            message = message.replace(path, route_of(request))
    return SECRET.sub("[hidden]", message)


def _failure(error: BaseException) -> dict[str, Any]:
    text = f": {SECRET.sub('[hidden]', str(error))}" if isinstance(error, QUOTABLE) else ""
    frames = traceback.extract_tb(error.__traceback__)
    return {
        "error": type(error).__name__ + text,
        "stack": [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames],
    }
