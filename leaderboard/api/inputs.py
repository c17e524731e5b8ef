"""The fields that the submission routes take. The rules about their values are the domain's."""

import json
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from rest_framework import serializers

from leaderboard.domain.entries.deliveries import MAX_PATH_LENGTH, READINGS
from leaderboard.domain.entries.submissions import MAX_LENGTHS, Details
from leaderboard.models import Submission
from scoring.benchmarks.seeds import MAX_SEED

NO_FILE = "This is text, not a file. With curl, put @ before the name: -F file=@prediction.txt"


def one_of(choices: Sequence[str], **options: Any) -> serializers.ChoiceField:
    unknown = {"invalid_choice": f"Choose from: {', '.join(choices)}."}
    return serializers.ChoiceField(choices, required=False, error_messages=unknown, **options)


def optional_text(help_text: str, max_length: int = 150) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=max_length, help_text=help_text
    )


class DeclarationsField(serializers.DictField):
    """An object in JSON. In a form, either `declarations.KEY` fields or that JSON as text."""

    child = serializers.CharField(allow_blank=True, allow_null=True)

    def get_value(self, dictionary: Any) -> Any:
        text = dictionary.get(self.field_name)
        if not isinstance(text, str):
            return super().get_value(dictionary)
        try:
            return json.loads(text or "{}")
        except ValueError:
            return text


class DetailsSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=MAX_LENGTHS["name"])
    description = optional_text("Plain text.", MAX_LENGTHS["description"])
    paper_url = optional_text("http or https.", MAX_LENGTHS["paper_url"])
    code_url = optional_text("http or https.", MAX_LENGTHS["code_url"])
    declarations = DeclarationsField(required=False, help_text="By the benchmark's keys.")
    deterministic = serializers.BooleanField(required=False, help_text="Seeds make no difference.")
    visibility = one_of(Submission.Visibility.values)

    def details(self, earlier: Details) -> Details:
        """The earlier details, with those that were sent in their place."""
        sent = self.validated_data
        changes = {each.name: sent[each.name] for each in fields(Details) if each.name in sent}
        changes["declarations"] = {**earlier.declarations, **sent.get("declarations", {})}
        return replace(earlier, **changes)


class ReadingSerializer(serializers.Serializer[Any]):
    threshold = serializers.FloatField(
        required=False, allow_null=True, help_text="From which probability an item is positive."
    )

    def get_fields(self) -> dict[str, Any]:
        reading = one_of(READINGS, allow_blank=True, help_text="What a ranking file holds.")
        return super().get_fields() | {"as": reading}


class AnswerSerializer(ReadingSerializer):
    cells = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="The `cell` of each run that the answer is for. By default, all that ask. "
        "In a check, it may name runs that have had an answer, to correct it.",
    )


class PlacingSerializer(serializers.Serializer[Any]):
    language = optional_text("For files whose paths name none.")
    setting = optional_text("For files whose paths name none.")
    seed = serializers.IntegerField(
        required=False, allow_null=True, min_value=0, max_value=MAX_SEED, help_text="By default 1."
    )
    check_only = serializers.BooleanField(required=False, help_text="Validate, and do not score.")


class FilesSerializer(PlacingSerializer, ReadingSerializer):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True, error_messages={"invalid": NO_FILE}),
        allow_empty=False,
        help_text="A prediction file, or a zip of many. It may repeat.",
    )
    path = serializers.ListField(
        child=serializers.CharField(max_length=MAX_PATH_LENGTH),
        required=False,
        help_text="Each file's path, in order. By default its file name, with any folders in it.",
    )
    more = serializers.BooleanField(
        required=False, help_text="Further files follow. End them with `finish`."
    )


class OriginSerializer(serializers.Serializer[Any]):
    benchmark = serializers.CharField(max_length=50)
    team = optional_text("The name of one of your teams.")
    request_key = optional_text("A request that repeats a key adds to the same submission.", 100)


class NewSubmissionSerializer(OriginSerializer, DetailsSerializer, FilesSerializer):
    pass


class PathsSerializer(OriginSerializer, DetailsSerializer, PlacingSerializer, ReadingSerializer):
    name = optional_text("With it, the details are validated too.", MAX_LENGTHS["name"])
    paths = serializers.ListField(
        child=serializers.CharField(max_length=MAX_PATH_LENGTH, trim_whitespace=False),
        max_length=5000,
        default=list,
        help_text="Of the files, with `NAME.zip/MEMBER` for a zip, or else without zips.",
    )
    submission = serializers.UUIDField(required=False, help_text="To add to an existing one.")


class FinalSerializer(serializers.Serializer[Any]):
    final = serializers.BooleanField()
