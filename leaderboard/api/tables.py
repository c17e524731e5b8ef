"""A table as paginated JSON, or whole as a file."""

from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.generics import GenericAPIView
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.permissions import AllowAny
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from leaderboard import page_cache
from leaderboard.domain.results import exports, tables
from leaderboard.models import Benchmark
from leaderboard.transfers import attachment


class EstimateSerializer(serializers.Serializer[Any]):
    mean = serializers.FloatField(allow_null=True, help_text="Over seeds.")
    sd = serializers.FloatField(allow_null=True, help_text="Null with one seed.")
    low = serializers.FloatField(allow_null=True, help_text="Of the 95% interval.")
    high = serializers.FloatField(allow_null=True, help_text="Of the 95% interval.")


class RowSerializer(serializers.Serializer[Any]):
    """A submission's row in a table."""

    rank = serializers.IntegerField(help_text="In the whole table, whatever the filters.")
    rank_range = serializers.ListField(
        child=serializers.IntegerField(),
        allow_null=True,
        help_text="Best and worst. Null for a provisional entry, and below the top 50.",
    )
    submission = serializers.UUIDField()
    name = serializers.CharField()
    team = serializers.CharField()
    seeds = serializers.IntegerField()
    metrics = serializers.DictField(child=EstimateSerializer())
    submitted_at = serializers.DateTimeField()
    provisional = serializers.BooleanField()
    deterministic = serializers.BooleanField()
    baseline = serializers.BooleanField()
    verified = serializers.BooleanField()
    paper_url = serializers.CharField(allow_blank=True)
    code_url = serializers.CharField(allow_blank=True)
    declarations = serializers.DictField()
    public_rank = serializers.IntegerField(allow_null=True, help_text="In a private table.")


class AlwaysJson(BaseContentNegotiation):
    """Leaves `format` to the view, and has errors be JSON whichever file was asked for."""

    def select_renderer(self, *_: Any, **__: Any) -> tuple[JSONRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type


class TableView(GenericAPIView[Any]):
    permission_classes = [AllowAny]
    serializer_class = RowSerializer
    content_negotiation_class = AlwaysJson

    @extend_schema(
        operation_id="read_table",
        summary="Read a table",
        description=(
            "The language `all` is the average. `declared.KEY=VALUE` keeps the rows with that "
            "declaration. Beside the rows stand `benchmark`, `setting`, `language`, `share`, "
            "`primary_metric`, `labels`, `test_set_versions` and `generated`."
        ),
        tags=["tables"],
        parameters=[
            OpenApiParameter("q", description="Words in the name or the team."),
            OpenApiParameter("best", bool, description="Each team's best entry alone."),
            OpenApiParameter(
                "sort",
                description="rank, name, team, seeds, date or a metric's key. A minus descends.",
            ),
            OpenApiParameter("page", int, description="From 1."),
            OpenApiParameter("page_size", int, description="Rows on a page."),
            OpenApiParameter("share", enum=["public", "private"]),
            OpenApiParameter(
                "format", enum=list(exports.FORMATS), description="csv and latex give every row."
            ),
        ],
        responses={
            200: RowSerializer(many=True),
            (200, "text/csv"): OpenApiTypes.STR,
            (200, "application/x-tex"): OpenApiTypes.STR,
        },
    )
    def get(self, request: Request, benchmark: str, setting: str, language: str) -> HttpResponse:
        return page_cache.serve(request, partial(self._read, request, benchmark, setting, language))

    def _read(self, request: Request, benchmark: str, setting: str, language: str) -> HttpResponse:
        selection = _select(request, benchmark, setting, language)
        wanted = request.query_params.get("format", "").lower() or "json"
        tables.require_choice("format", wanted, list(exports.FORMATS))
        if wanted != "json":
            form, ranking = exports.FORMATS[wanted], selection.ranking()
            name = form.file_name(ranking.heading)
            return attachment(form.write(ranking), form.content_type, name)
        page = self.paginate_queryset(selection) or []
        data = self.get_paginated_response([exports.row_json(row) for row in page]).data
        body = JSONRenderer().render(data | exports.heading_json(selection.heading))
        return HttpResponse(body, JSONRenderer.media_type)


def _select(request: Request, slug: str, setting: str, language: str) -> tables.Selection:
    benchmark = get_object_or_404(Benchmark, slug=slug.lower())
    query = tables.Query.parse(benchmark.definition, request.query_params)
    try:
        table = tables.find(benchmark, setting, language, private=query.private)
    except tables.NoSuchTable as missing:
        raise NotFound(str(missing)) from None
    return tables.Selection(table, query)


urlpatterns = [
    path(
        "benchmarks/<slug:benchmark>/<slug:setting>/<slug:language>/",
        TableView.as_view(),
        name="api-table",
    ),
]
