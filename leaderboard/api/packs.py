"""Input packs: how to build them, accepting their terms, and downloading them."""

from typing import Any

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from leaderboard.api.base import user_of
from leaderboard.domain.gold import packs
from leaderboard.models import Benchmark, Pack
from leaderboard.transfers import absolute


class PackTrackSerializer(serializers.Serializer[Any]):
    setting = serializers.CharField()
    language = serializers.CharField()


class PackSerializer(serializers.Serializer[packs.Offer]):
    id = serializers.IntegerField(source="pack.pk")
    test_set = serializers.IntegerField(source="version", help_text="The test set's version.")
    tracks = PackTrackSerializer(many=True, help_text="Those of its test set, which may be more.")
    command = serializers.CharField(allow_blank=True, help_text="Empty for held-out labels.")
    checksum = serializers.CharField(source="pack.checksum")
    terms = serializers.CharField(source="pack.terms", allow_blank=True)
    size = serializers.IntegerField(source="pack.size", help_text="Of the download, in bytes.")
    accepted = serializers.SerializerMethodField()
    download = serializers.SerializerMethodField()

    def get_accepted(self, offer: packs.Offer) -> bool:
        return packs.has_accepted(self.context["request"].user, offer.pack)

    def get_download(self, offer: packs.Offer) -> str | None:
        """The zip's address; null if you must build the pack, or the benchmark has not opened."""
        request: Request = self.context["request"]
        if packs.why_no_download(request.user, offer.pack):
            return None
        slug = offer.pack.test_set.benchmark.slug
        return absolute(request, reverse("api-pack-download", args=[slug, offer.pack.pk]))


class Packs(GenericAPIView[Any]):
    @extend_schema(responses=PackSerializer(many=True))
    def get(self, request: Request, benchmark: str) -> Response:
        """The input packs of a benchmark's live test sets."""
        offers = packs.offers(get_object_or_404(Benchmark, slug=benchmark))
        page = self.paginate_queryset(offers) or []
        return self.get_paginated_response(
            [PackSerializer(each, context={"request": request}).data for each in page]
        )


class Acceptance(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, benchmark: str, pk: int) -> Response:
        """Accept a pack's terms. A pack whose terms change gets a new id."""
        packs.accept_terms(by=user_of(request), pack=_offered(benchmark, pk))
        return Response(status=204)


class Download(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, benchmark: str, pk: int) -> FileResponse:
        """The pack as a zip, once you have accepted its terms."""
        pack = _offered(benchmark, pk)
        file = packs.download(by=user_of(request), pack=pack)
        response = FileResponse(file, as_attachment=True, filename=pack.file_name)
        response["Cache-Control"] = "private, no-store"
        return response


def _offered(benchmark: str, pk: int) -> Pack:
    if pack := packs.find_offered(get_object_or_404(Benchmark, slug=benchmark), pk):
        return pack
    raise Http404


urlpatterns = [
    path("packs/<slug:benchmark>/", Packs.as_view(), name="api-packs"),
    path("packs/<slug:benchmark>/<int:pk>/accept/", Acceptance.as_view(), name="api-pack-accept"),
    path("packs/<slug:benchmark>/<int:pk>/download/", Download.as_view(), name="api-pack-download"),
]
