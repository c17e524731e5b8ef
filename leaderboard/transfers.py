"""Files in and out over HTTP, for the pages and the API alike.

Django drops two things that an upload needs: when it arrived, and the folders in its files' names.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParser
from django.utils import timezone
from django.utils.http import content_disposition_header

from leaderboard import storage
from leaderboard.domain.entries.deliveries import Delivery, Incoming
from scoring.errors import Refusal

View = Callable[[HttpRequest], HttpResponse]
_ARRIVED_AT, _PATHS = "polyboard.arrived_at", "polyboard.paths"


def middleware(get_response: View) -> View:
    def receive(request: HttpRequest) -> HttpResponse:
        # A deadline is judged by this instant, so before parsing, unless the server has told it.
        request.META.setdefault(_ARRIVED_AT, timezone.now())
        request.parse_file_upload = partial(parse, request)  # type: ignore[method-assign]
        return get_response(request)

    return receive


def parse(request: HttpRequest, meta: dict[str, Any], body: Any) -> tuple[Any, Any]:
    """The fields and files of a multipart body."""
    parser = _PathKeepingParser(meta, body, request.upload_handlers, request.encoding)
    parser.paths = request.META[_PATHS] = []
    with storage.guarded():
        return parser.parse()


def arrived_at(request: HttpRequest) -> datetime:
    return request.META.get(_ARRIVED_AT) or timezone.now()


def delivery(request: HttpRequest, fields: dict[str, Any]) -> Delivery:
    """From the validated fields of a form or a serializer, which name them alike."""
    files: Sequence[UploadedFile[bytes]] = fields.get("file") or []
    paths = fields.get("path") or request.META.get(_PATHS, [])
    if len(paths) != len(files):
        if fields.get("path"):
            raise Refusal(f"path: Give one for each file: {len(files)}, not {len(paths)}.")
        paths = [file.name or "" for file in files]
    return Delivery(
        files=[Incoming(path, file) for path, file in zip(paths, files, strict=True)],
        language=fields.get("language") or "",
        setting=fields.get("setting") or "",
        seed=fields.get("seed"),
        read_as=fields.get("as") or "",
        threshold=fields.get("threshold"),
        more=fields.get("more", False),
        arrived_at=arrived_at(request),
    )


def absolute(request: HttpRequest, path: str) -> str:
    """A link to hand out: at the site's public address, where one is set."""
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)


def download(stored_name: str, path: str) -> FileResponse:
    """A stored file, which no browser will take for a page, whatever its name."""
    return FileResponse(
        storage.open_stored(stored_name),
        as_attachment=True,
        filename=path.rpartition("/")[2] or "file",
        content_type="application/octet-stream",
    )


def attachment(text: str, content_type: str, file_name: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=file_name) or ""
    return HttpResponse(text, content_type, headers={"Content-Disposition": disposition})


class _PathKeepingParser(MultiPartParser):
    """A path is only ever read for its track and shown as text. No file is stored under it."""

    paths: list[str]

    def sanitize_file_name(self, file_name: str) -> str | None:
        name = super().sanitize_file_name(file_name)
        if name:
            self.paths.append(file_name)
        return name
