"""What a participant needs to know about a benchmark before submitting."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from leaderboard import transfers
from leaderboard.api.base import DOWNLOAD, user_of
from leaderboard.domain.entries import quotas, sample_files
from leaderboard.domain.people import teams
from leaderboard.models import Benchmark


class TrackSerializer(serializers.Serializer[Any]):
    setting = serializers.CharField()
    language = serializers.CharField()
    test_set = serializers.IntegerField(
        source="test_set.version", allow_null=True, help_text="Its version; null until loaded."
    )
    range = serializers.ListField(
        source="test_set.scale",
        child=serializers.FloatField(),
        allow_null=True,
        help_text="The lowest and highest similarity score; null in other tasks.",
    )


class MetricSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    title = serializers.CharField()
    higher_is_better = serializers.BooleanField()
    variant = serializers.BooleanField(help_text="Another way to compute a main metric.")
    per_item_of = serializers.CharField(allow_null=True, help_text="The one that it divides by n.")


class DeclarationSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    kind = serializers.CharField()
    help = serializers.CharField()
    choices = serializers.ListField(child=serializers.CharField())
    minimum = serializers.FloatField(allow_null=True)
    maximum = serializers.FloatField(allow_null=True)

    def get_fields(self) -> dict[str, Any]:
        # Declared here, since a serializer has an attribute of that name.
        return super().get_fields() | {"required": serializers.BooleanField()}


class BenchmarkSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField()
    title = serializers.CharField(source="definition.title")
    summary = serializers.CharField(source="definition.summary")
    kind = serializers.CharField(source="definition.task.kind")
    seeds = serializers.IntegerField(source="definition.seeds", help_text="In a full entry.")
    opens_at = serializers.DateTimeField(allow_null=True)
    closes_at = serializers.DateTimeField(allow_null=True)
    metrics = MetricSerializer(source="definition.metrics", many=True, help_text="Primary first.")
    declarations = DeclarationSerializer(source="definition.declarations", many=True)
    tracks = TrackSerializer(many=True)


class AllowanceSerializer(serializers.Serializer[Any]):
    team = serializers.CharField()
    submissions_left = serializers.IntegerField()
    submissions_per_day = serializers.IntegerField()
    runs_left = serializers.IntegerField()
    runs_per_day = serializers.IntegerField()
    seeds_per_track = serializers.IntegerField()
    resets_at = serializers.DateTimeField()


@extend_schema_view(retrieve=extend_schema(description="One benchmark, as the list gives it."))
class BenchmarkViewSet(ReadOnlyModelViewSet[Benchmark]):
    """Benchmarks, with their tracks, metrics and declarations."""

    queryset = Benchmark.objects.prefetch_related("tracks__test_set__benchmark")
    serializer_class = BenchmarkSerializer
    lookup_field = lookup_value_converter = "slug"
    lookup_url_kwarg = "benchmark"

    @extend_schema(parameters=[OpenApiParameter("team")], responses=AllowanceSerializer)
    @action(["get"], detail=True, permission_classes=[IsAuthenticated])
    def quota(self, request: Request, benchmark: str) -> Response:
        """What your team may still send today, and when that resets."""
        user, found = user_of(request), self.get_object()
        team = teams.find(user, request.query_params.get("team", ""))
        allowance = quotas.allowance(team or teams.default_team(user, found), found)
        return Response(AllowanceSerializer(allowance).data)

    @extend_schema(
        parameters=[OpenApiParameter("language"), OpenApiParameter("setting")], responses=DOWNLOAD
    )
    @action(["get"], detail=True, permission_classes=[IsAuthenticated])
    def sample(self, request: Request, benchmark: str) -> FileResponse:
        """A valid prediction file for the current test set."""
        track = {name: request.query_params.get(name, "") for name in ("language", "setting")}
        sample = sample_files.find(self.get_object(), **track)
        return transfers.download(sample.stored_name, sample.name)
