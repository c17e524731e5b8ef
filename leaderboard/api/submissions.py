"""Submissions: sending files, following them, and what a team may change."""

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny, BasePermission, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from leaderboard import transfers
from leaderboard.api import inputs, outputs
from leaderboard.api.base import DOWNLOAD, user_of, valid
from leaderboard.domain import disclosure
from leaderboard.domain.entries import follow_ups, reports, submissions, upload_plans, uploads
from leaderboard.domain.entries.submissions import Details
from leaderboard.domain.entries.summaries import summaries
from leaderboard.domain.organising import benchmarks, finals
from leaderboard.domain.people import teams
from leaderboard.models import Submission
from scoring.errors import shown

DONE = outputs.SubmissionSerializer
ACCEPTED = {202: outputs.SubmissionSerializer}
# A client may send the one form at each step of an upload.
FORM = tuple(inputs.NewSubmissionSerializer().fields)


class SubmissionViewSet(GenericViewSet[Submission]):
    queryset = Submission.objects.none()  # Tells the schema the type of an id
    lookup_value_converter = "uuid"

    def get_permissions(self) -> list[BasePermission]:
        return [AllowAny() if self.action == "retrieve" else IsAuthenticated()]

    @extend_schema(
        parameters=[OpenApiParameter("benchmark")], responses=outputs.SummarySerializer(many=True)
    )
    def list(self, request: Request) -> Response:
        """Your teams' submissions and checks, newest first."""
        mine = submissions.of_teams(user_of(request))
        if slug := request.query_params.get("benchmark"):
            mine = mine.filter(benchmark=benchmarks.find(shown(slug)))
        page = summaries(self.paginate_queryset(mine) or [])
        data = outputs.SummarySerializer(page, many=True, context={"request": request}).data
        return self.get_paginated_response(data)

    @extend_schema(
        request={"multipart/form-data": inputs.NewSubmissionSerializer}, responses=ACCEPTED
    )
    def create(self, request: Request) -> Response:
        """Start a submission, or a check, with one or more files."""
        user, sent = user_of(request), valid(inputs.NewSubmissionSerializer, request)
        fields = sent.validated_data
        submission = uploads.create_submission(
            by=user,
            benchmark=benchmarks.find(fields["benchmark"]),
            details=sent.details(Details(name="")),
            delivery=transfers.delivery(request, fields),
            team=teams.find(user, fields.get("team", "")),
            check_only=fields.get("check_only", False),
            request_key=fields.get("request_key") or request.headers.get("Idempotency-Key", ""),
        )
        response = self._show(submission, status=202)
        response["Location"] = reverse("api-submission-detail", args=[submission.pk])
        return response

    @extend_schema(request=inputs.PathsSerializer, responses=outputs.PlanSerializer)
    @action(["post"], detail=False)
    def plan(self, request: Request) -> Response:
        """Learn where files would go, and which have arrived, before sending any."""
        user, sent = user_of(request), valid(inputs.PathsSerializer, request, also=FORM)
        fields = sent.validated_data
        benchmark = benchmarks.find(fields["benchmark"])
        if "name" in fields:
            sent.details(Details(name="")).validated(benchmark.definition)
        check_only = fields.get("check_only", False)
        plan = upload_plans.plan(
            by=user,
            benchmark=benchmark,
            paths=fields["paths"],
            delivery=transfers.delivery(request, fields),
            team=teams.find(user, fields.get("team", "")),
            check_only=check_only,
            submission=self._find(fields["submission"])
            if "submission" in fields
            else uploads.started_by(user, fields.get("request_key", ""), check_only=check_only),
        )
        return Response(outputs.PlanSerializer(plan).data)

    @extend_schema(responses=DONE)
    def retrieve(self, request: Request, pk: str) -> Response:
        """A submission with its runs. Paths, errors and warnings are for its team alone."""
        return self._show(self._find(pk))

    @extend_schema(request=inputs.DetailsSerializer, responses=DONE)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change what a submission says about itself."""
        submission = self._own(pk)
        sent = valid(inputs.DetailsSerializer, request, partial=True)
        details = sent.details(Details.of(submission))
        submissions.edit(by=user_of(request), submission=submission, details=details)
        return self._show(submission)

    @extend_schema(request={"multipart/form-data": inputs.FilesSerializer}, responses=ACCEPTED)
    @action(["post"], detail=True)
    def runs(self, request: Request, pk: str) -> Response:
        """Fill empty or rejected cells. A scored run never changes."""
        submission = self._own(pk)
        fields = valid(inputs.FilesSerializer, request, also=FORM).validated_data
        uploads.add_files(
            by=user_of(request),
            submission=submission,
            delivery=transfers.delivery(request, fields),
            check_only=fields.get("check_only", False),
        )
        return self._show(submission, status=202)

    @extend_schema(request=None, responses=DONE)
    @action(["post"], detail=True)
    def finish(self, request: Request, pk: str) -> Response:
        """Say that no further file follows those that were sent with `more`."""
        submission = self._own(pk)
        uploads.finish(by=user_of(request), submission=submission)
        return self._show(submission)

    @extend_schema(request=inputs.AnswerSerializer, responses=ACCEPTED)
    @action(["post"], detail=True)
    def answer(self, request: Request, pk: str) -> Response:
        """Say how to read the files that have a `question`. They need no new upload."""
        submission, fields = self._own(pk), valid(inputs.AnswerSerializer, request).validated_data
        follow_ups.answer(
            by=user_of(request),
            submission=submission,
            read_as=fields.get("as", ""),
            threshold=fields.get("threshold"),
            cells=fields.get("cells"),
        )
        return self._show(submission, status=202)

    @extend_schema(request=None, responses=ACCEPTED)
    @action(["post"], detail=True)
    def enter(self, request: Request, pk: str) -> Response:
        """Turn a check into a submission, and have its valid files scored."""
        submission = self._own(pk)
        follow_ups.enter_check(by=user_of(request), submission=submission)
        return self._show(submission, status=202)

    @extend_schema(request=None, responses=DONE)
    @action(["post"], detail=True)
    def withdraw(self, request: Request, pk: str) -> Response:
        """Take a submission off the tables for good. It refunds no quota."""
        submission = self._own(pk)
        submissions.withdraw(by=user_of(request), submission=submission)
        return self._show(submission)

    @extend_schema(request=inputs.FinalSerializer, responses=DONE)
    @action(["post"], detail=True)
    def final(self, request: Request, pk: str) -> Response:
        """Choose a submission for a competition's final ranking, or take that back."""
        submission, fields = self._own(pk), valid(inputs.FinalSerializer, request).validated_data
        finals.choose(by=user_of(request), submission=submission, final=fields["final"])
        return self._show(submission)

    @extend_schema(responses=DOWNLOAD)
    @action(["get"], detail=True, url_path="files/<int:file_id>")
    def file(self, request: Request, pk: str, file_id: int) -> FileResponse:
        """One of a submission's `files`, as it was uploaded."""
        files = submissions.files(by=user_of(request), submission=self._find(pk))
        upload = get_object_or_404(files, pk=file_id)
        return transfers.download(upload.stored_name, upload.path)

    def _find(self, pk: object) -> Submission:
        return get_object_or_404(disclosure.visible_submissions(self.request.user), pk=pk)

    def _own(self, pk: str) -> Submission:
        submission = self._find(pk)
        disclosure.require_member(user_of(self.request), submission.team)
        return submission

    def _show(self, submission: Submission, status: int = 200) -> Response:
        if self.request.method != "GET":
            submission = self._find(submission.pk)
        insider = disclosure.is_insider(self.request.user, submission)
        report = reports.report(submission, insider=insider)
        return Response(DONE(report, context={"request": self.request}).data, status)
