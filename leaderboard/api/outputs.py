"""The JSON of a submission. It renders reports, which hold only what their viewer may see."""

from typing import Any

from rest_framework import serializers

from leaderboard.domain.entries.reports import SubmissionReport
from leaderboard.models import Run, Submission
from leaderboard.transfers import absolute

STATUSES = Run.Status.values


def sentences(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help_text)


def numbers(help_text: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.FloatField(allow_null=True), help_text=help_text)


class WithErrors(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        # Declared here, since a serializer has an attribute of that name.
        return super().get_fields() | {"errors": sentences("Why files were not taken.")}


class RunSerializer(WithErrors):
    language = serializers.CharField()
    setting = serializers.CharField()
    seed = serializers.IntegerField()
    cell = serializers.CharField(help_text="Its setting, language and seed, as one key.")
    status = serializers.ChoiceField(STATUSES)
    outdated = serializers.BooleanField(help_text="Rejected since it does not fit a new test set.")
    metrics = numbers("Empty until the run is scored.")
    private_metrics = numbers("Empty but for a final submission, after the reveal.")
    signature = serializers.CharField()
    path = serializers.CharField()
    checksum = serializers.CharField(help_text="SHA-256 of the upload that held the file.")
    crc32 = serializers.IntegerField(allow_null=True, help_text="Of the file, zipped or not.")
    place = serializers.IntegerField(allow_null=True, help_text="In the queue, from 1.")
    question = serializers.CharField(help_text="`as` or `threshold`, if an answer would help.")
    found_as = serializers.CharField(help_text="Ranks, scores or order: how it was read.")
    warnings = sentences("What looks wrong, though the file was taken.")
    threshold = serializers.FloatField(allow_null=True, help_text="As it was given or answered.")

    def get_fields(self) -> dict[str, Any]:
        reading = serializers.CharField(source="read_as", help_text="As it was given or answered.")
        return super().get_fields() | {"as": reading}


class FileSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    path = serializers.CharField()
    size = serializers.IntegerField()
    checksum = serializers.CharField(help_text="SHA-256.")
    arrived_at = serializers.DateTimeField()


class SummarySerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    url = serializers.SerializerMethodField(help_text="Its page.")
    benchmark = serializers.CharField(source="benchmark.slug")
    name = serializers.CharField()
    team = serializers.CharField()
    status = serializers.ChoiceField(STATUSES)
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Runs by status.")
    visibility = serializers.ChoiceField(Submission.Visibility.values)
    check_only = serializers.BooleanField()
    withdrawn = serializers.BooleanField()
    final = serializers.BooleanField()
    sanction = serializers.CharField()
    created_at = serializers.DateTimeField()

    def get_url(self, report: SubmissionReport) -> str:
        return absolute(self.context["request"], report.url)


class SubmissionSerializer(SummarySerializer, WithErrors):
    description = serializers.CharField()
    paper_url = serializers.CharField()
    code_url = serializers.CharField()
    declarations = serializers.DictField()
    deterministic = serializers.BooleanField()
    baseline = serializers.BooleanField()
    verified = serializers.BooleanField()
    sanction_reason = serializers.CharField()
    runs = RunSerializer(many=True)
    files = FileSerializer(many=True)


class PlannedFileSerializer(WithErrors):
    path = serializers.CharField()
    cell = serializers.CharField(help_text="Empty if it has none. Send a cell's files together.")
    warnings = serializers.ListField(child=serializers.CharField(), help_text="About its path.")


class PlanSerializer(serializers.Serializer[Any]):
    submission = serializers.UUIDField(allow_null=True, help_text="If one has been started.")
    files = PlannedFileSerializer(many=True, help_text="Without those that are passed over.")
    arrived = FileSerializer(many=True, help_text="These need not be sent again.")
    rejected = serializers.DictField(
        child=serializers.IntegerField(), help_text="The CRC-32 of each rejected file, by its path."
    )
