"""The one shape of an error: {"code": "refused", "errors": ["A sentence.", …]}."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from django.conf import settings
from django.core import exceptions as django
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions

from leaderboard.domain.entries.quotas import QuotaExceeded
from leaderboard.outages import DATABASE_DOWN, RETRY_SECONDS
from leaderboard.storage import StorageUnavailable
from scoring.errors import Refusal

NO_TOKEN = "Send the header “Authorization: Token …”, with a token from your account page."
_SCHEMA = {
    "type": "object",
    "required": ["code", "errors"],
    "properties": {
        "code": {"type": "string", "description": "For programs, such as `quota_exceeded`."},
        "errors": {"type": "array", "items": {"type": "string"}, "description": "For people."},
    },
}


def handle(error: Exception, context: object) -> JsonResponse | None:
    match error:
        case QuotaExceeded():
            wait = (error.until - timezone.now()).total_seconds() if error.until else None
            return _reply(429, "quota_exceeded", error.problems, wait)
        case Refusal():
            return _reply(400, "refused", error.problems)
        case StorageUnavailable():
            return _reply(503, "unavailable", [str(error)], RETRY_SECONDS)
        case OperationalError() | InterfaceError():
            return _reply(503, "unavailable", [DATABASE_DOWN], RETRY_SECONDS)
        case exceptions.APIException():
            return _reply_to_framework(error)
    return _reply_to_django(error)


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    if request.method == "GET" and not request.path.endswith("/"):
        return redirect(request.get_full_path(force_append_slash=True), permanent=True)
    advice = "/api/v1/docs/ lists them." if request.path.endswith("/") else "Each ends in a slash."
    return _reply(404, "not_found", [f"There is no such route. {advice}"])


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's handler for 400, since a wrong host is refused before any view is reached."""
    if request.path.startswith("/api/") and isinstance(exception, django.DisallowedHost):
        problem = "The site does not answer to this host name. Use the one in its POLYBOARD_URL."
        return _reply(400, "refused", [problem])
    return defaults.bad_request(request, exception)


def describe(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """Give every operation of the OpenAPI schema the error's shape, and a summary."""
    result["components"].setdefault("schemas", {})["Error"] = _SCHEMA
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            first_sentence = operation.get("description", "").partition(".")[0]
            operation.setdefault("summary", first_sentence.replace("`", ""))  # It is no Markdown
            operation["responses"] |= {
                "4XX": {"description": "Refused, and nothing changed.", "content": content},
                "503": {"description": "An outage. Send the request again.", "content": content},
            }
    return result


def _reply_to_framework(error: exceptions.APIException) -> JsonResponse:
    code = "refused" if error.status_code == 400 else error.default_code
    wait = getattr(error, "wait", None)
    is_anonymous = isinstance(error, exceptions.NotAuthenticated)
    sentences = [NO_TOKEN] if is_anonymous else _sentences(error.detail)
    response = _reply(error.status_code, code, sentences, wait)
    if challenge := getattr(error, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    return response


def _reply_to_django(error: Exception) -> JsonResponse | None:
    match error:
        case Http404():
            # The same words whether it is missing or hidden.
            return _reply(404, "not_found", ["There is no such thing, or you may not see it."])
        case django.PermissionDenied():
            return _reply(403, "permission_denied", [str(error) or "You may not do this."])
        case django.TooManyFilesSent():
            limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            return _reply(400, "refused", [f"One request takes up to {limit:,} files."])
        case django.RequestDataTooBig() | django.TooManyFieldsSent() | RecursionError():
            return _reply(400, "refused", ["The request's fields are too many or too large."])
    return None


def _sentences(detail: object, field: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            named = isinstance(name, str) and name not in ("non_field_errors", "detail")
            yield from _sentences(inner, f"{field}.{name}".lstrip(".") if named else field)
    elif isinstance(detail, list):
        for inner in detail:
            yield from _sentences(inner, field)
    else:
        yield f"{field}: {detail}" if field else str(detail)


def _reply(
    status: int, code: str, errors: Iterable[str], wait: float | None = None
) -> JsonResponse:
    headers = {"Retry-After": str(math.ceil(wait))} if wait else {}
    return JsonResponse({"code": code, "errors": list(errors)}, status=status, headers=headers)
