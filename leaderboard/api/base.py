"""What every route shares: authentication, parsing and pagination. The settings name these."""

import re
from collections.abc import Iterable, Mapping
from typing import IO, Any, TypeVar

from django.http.multipartparser import MultiPartParserError
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, negotiation, pagination, parsers
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from leaderboard import transfers
from leaderboard.domain.people import accounts
from leaderboard.models import User
from scoring.errors import Refusal, listing

S = TypeVar("S", bound=Serializer[Any])
DOWNLOAD = {(200, "application/octet-stream"): bytes}  # For the schema


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        try:
            return accounts.user_of_token(key), None
        except Refusal as refusal:
            raise exceptions.AuthenticationFailed(str(refusal)) from None


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        description = "`Token`, a space, and a token from your account page."
        return {
            "type": "apiKey",
            "in": "header",
            "name": "Authorization",
            "description": description,
        }


class MultiPartParser(parsers.MultiPartParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> "parsers.DataAndFiles[Any, Any]":
        request = (parser_context or {})["request"]
        try:
            return parsers.DataAndFiles(*transfers.parse(request, request.META, stream))
        except MultiPartParserError as error:
            raise exceptions.ParseError(f"The multipart body cannot be read: {error}") from None


class Negotiation(negotiation.DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        """Answer in the route's own format, rather than refuse an `Accept` that names another."""
        renderers = list(renderers)
        try:
            return super().select_renderer(request, renderers, format_suffix)
        except exceptions.NotAcceptable:
            return renderers[0], renderers[0].media_type


class Pagination(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        """Without the framework's example links, which lead to another site's accounts."""
        paginated = super().get_paginated_response_schema(schema)
        for link in ("next", "previous"):
            paginated["properties"][link]["example"] = None
        return paginated


def user_of(request: Request) -> User:
    if not isinstance(request.user, User):
        raise exceptions.NotAuthenticated
    return request.user


def valid(
    serializer_class: type[S], request: Request, *, partial: bool = False, also: Iterable[str] = ()
) -> S:
    """`also` names fields that are passed over, where any other unknown one is refused."""
    serializer = serializer_class(data=request.data, partial=partial)
    if isinstance(request.data, Mapping):
        _require_known(request.data, [*serializer.fields], {*also, "csrfmiddlewaretoken"})
    serializer.is_valid(raise_exception=True)
    return serializer


def _require_known(sent: Iterable[str], known: list[str], passed_over: set[str]) -> None:
    """A misspelt `visibility` would otherwise publish an entry."""
    allowed = {*known, *passed_over}
    unknown = [name for name in sent if re.split(r"[.\[]", name)[0] not in allowed]
    if any(name.startswith("{") for name in unknown):
        raise Refusal("This looks like JSON. Send it with “Content-Type: application/json”.")
    if unknown:
        raise Refusal(
            f"This route has no field {listing(unknown)}. It has: {', '.join(sorted(known))}."
        )
