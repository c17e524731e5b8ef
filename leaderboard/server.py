"""The web server: waitress, which takes a whole request in before a thread is spent on it."""

import logging
import resource
import socket
import tempfile
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any, cast

from django.conf import settings
from django.utils import timezone
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import WSGITask
from waitress.utilities import Error, RequestEntityTooLarge

from leaderboard import storage
from leaderboard.outages import RETRY_AFTER, error_body
from scoring.files.limits import size_text

FORM_FIELD_BYTES = 10 * 1024**2
UNTRUSTED = "all visitors share one address's throttles, and none is redirected to HTTPS"

logger = logging.getLogger(__name__)


def serve(application: Any, listener: socket.socket) -> None:
    """Serve until a signal raises SystemExit. Running requests then have a few seconds to end."""
    _allow_many_open_files()
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)  # Where waitress spools large bodies
    server: Any = create_server(
        application,
        sockets=[listener],
        threads=settings.WEB_THREADS,
        connection_limit=1000,
        asyncore_use_poll=True,
        recv_bytes=1 << 18,
        max_request_body_size=settings.LIMITS.upload_bytes + FORM_FIELD_BYTES,
        ident="Polyboard",
        **_proxy_options(),
    )
    server.channel_class = _Channel
    server.run()


def _proxy_options() -> dict[str, Any]:
    # waitress has no TLS, so with an https address every request has come through a proxy.
    options: dict[str, Any] = {"url_scheme": "https" if settings.BEHIND_TLS else "http"}
    if settings.TRUSTED_PROXY:
        headers = {"x-forwarded-for", "x-forwarded-proto"}
        return options | {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": headers}
    if settings.BEHIND_TLS:
        logger.warning("POLYBOARD_PROXY is not set, so %s", UNTRUSTED)
    return options


def _allow_many_open_files() -> None:
    """Each connection, and each file of an uploaded folder, takes one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 65536 if hard == resource.RLIM_INFINITY else min(hard, 65536)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


class _Worded(Error):
    def __init__(self, status: str, path: str, message: str) -> None:
        super().__init__(message)
        self.status, self.path = status, path

    def to_response(self, ident: str | None = None) -> Any:
        code, retry = ("unavailable", [RETRY_AFTER]) if "503" in self.status else ("refused", [])
        content_type, body = error_body(self.path, code, self.body)
        return self.status, [("Content-Type", content_type), *retry], body


class _Spool(OverflowableBuffer):
    """Once the disk has failed it drops the rest, since a client listens only after sending all."""

    failure: storage.StorageUnavailable | None = None

    def append(self, s: bytes) -> None:
        if self.failure:
            return
        try:
            with storage.guarded():
                if self.overflowed:
                    storage.require_room(len(s))
                super().append(s)
        except storage.StorageUnavailable as failure:
            self.failure = failure
            self.close()

    def close(self) -> None:
        with suppress(OSError):  # Closing tries the failed write again
            super().close()


class _Parser(HTTPRequestParser):
    path: str
    arrived_at: datetime
    spool: _Spool | None = None

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = self.spool = _Spool(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.completed:
            self.arrived_at = timezone.now()
        if isinstance(self.error, RequestEntityTooLarge):
            limit = size_text(settings.LIMITS.upload_bytes)
            message = f"The upload is over the limit of {limit}. Zip it, or send it in parts."
            self.error = _Worded("413 Content Too Large", self.path, message)
        elif self.completed and self.spool is not None and self.spool.failure:
            self.error = _Worded("503 Service Unavailable", self.path, str(self.spool.failure))
        return consumed


class _Task(WSGITask):
    def get_environment(self) -> Any:
        # A deadline goes by the last byte, however long the request then waits for a thread.
        environ = super().get_environment()
        environ["polyboard.arrived_at"] = cast(_Parser, self.request).arrived_at
        sender = environ["REMOTE_ADDR"]
        if "HTTP_X_FORWARDED_FOR" in environ and settings.TRUSTED_PROXY not in ("", "*", sender):
            _warn_of_another_proxy()
        return environ


@cache  # Once
def _warn_of_another_proxy() -> None:
    logger.warning("A proxy is not at the address in POLYBOARD_PROXY, so %s", UNTRUSTED)


class _Channel(HTTPChannel):
    parser_class = _Parser
    task_class = _Task

    def handle_write(self) -> None:
        # While a request's thread sends, waitress would spin on this lock and keep the GIL from it.
        with self.outbuf_lock:
            super().handle_write()
