"""The console's forms. They read input; the domain judges it."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone

from leaderboard.domain.organising import schedule
from leaderboard.domain.results import rankings, snapshots
from leaderboard.models import Benchmark, Submission, TestSet
from scoring.benchmarks import read_source
from scoring.benchmarks.definition import Definition
from scoring.errors import Refusal

TO_END_OF_MINUTE = timedelta(minutes=1, microseconds=-1)


def _reason(help_text: str) -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": 2})
    return forms.CharField(max_length=1000, widget=widget, help_text=help_text)


def _several(choices: Iterable[tuple[str, str]]) -> forms.MultipleChoiceField:
    listed = list(choices)
    return forms.MultipleChoiceField(
        choices=listed,
        initial=[value for value, _ in listed],
        widget=forms.CheckboxSelectMultiple(attrs={"class": "choices"}),
        error_messages={"required": "Choose at least one."},
    )


def _minute(label: str, help_text: str) -> forms.DateTimeField:
    attributes = {"type": "datetime-local", "min": "2000-01-01T00:00", "max": "2999-12-31T23:59"}
    return forms.DateTimeField(
        label=label,
        help_text=help_text,
        required=False,
        widget=forms.DateTimeInput(attributes, format="%Y-%m-%dT%H:%M"),
    )


class ImportForm(forms.Form):
    file = forms.FileField(label="Gold file", help_text="Plain, gzip or zip. It stays private.")
    labels = forms.ChoiceField(
        label="Who has these labels?",
        choices=[
            (TestSet.Labels.HELD_OUT, "Held out: only the organisers"),
            (TestSet.Labels.PUBLIC, "Public: anyone can get them"),
        ],
        initial=TestSet.Labels.HELD_OUT,
        widget=forms.RadioSelect,
        help_text="Every table says which.",
    )
    private_share = forms.FloatField(
        required=False,
        initial=0,
        widget=forms.NumberInput({"min": 0, "max": 1}),  # Or a slip costs the upload of the file
        help_text="For a competition: the part of the test set, such as 0.5, whose scores stay "
        "hidden until you reveal them. 0 makes none.",
    )

    def __init__(self, definition: Definition, like: TestSet | None, **bound: Any) -> None:
        """`like` is the test set whose options are offered."""
        super().__init__(**bound)
        if len(definition.languages) > 1:
            self.fields["languages"] = _several((e.code, e.name) for e in definition.languages)
        if len(definition.settings) > 1:
            self.fields["settings"] = _several((e.slug, e.title) for e in definition.settings)
        if definition.task.kind == "similarity":
            low, high = (like or definition).task.range
            self.fields["low"] = forms.FloatField(label="Lowest possible score", initial=low)
            self.fields["high"] = forms.FloatField(label="Highest possible score", initial=high)
        else:
            share = self.fields["private_share"]
            share.help_text = f"{share.help_text} A user's or a document's items stay together."
        if like:
            self.initial = {"labels": like.labels, "private_share": like.private_share}


class TableForm(forms.Form):
    """Picks one of a benchmark's tables."""

    table = forms.ChoiceField(required=False)

    def __init__(self, definition: Definition, keys: list[tuple[str, str]], wanted: str) -> None:
        by_value = {"/".join(key): key for key in keys}
        self.key = by_value.get(wanted, keys[0])
        super().__init__(initial={"table": "/".join(self.key)})
        self.is_a_choice = len(keys) > 1
        captions = [
            (value, rankings.table_caption(definition, key)) for value, key in by_value.items()
        ]
        self.caption = rankings.table_caption(definition, self.key)
        self.fields["table"] = forms.ChoiceField(choices=captions)


class ScheduleForm(forms.Form):
    opens_at = _minute("Opens", "Empty: it is open from the start.")
    closes_at = _minute("Closes", "This whole minute still counts. Empty: no deadline.")
    time_zone = forms.ChoiceField(choices=lambda: schedule.time_zones().items())

    def __init__(self, benchmark: Benchmark, **bound: Any) -> None:
        def local(instant: datetime | None) -> datetime | None:
            zone = ZoneInfo(benchmark.time_zone)
            return instant and timezone.make_naive(instant, zone).replace(second=0, microsecond=0)

        instants = {"opens_at": local(benchmark.opens_at), "closes_at": local(benchmark.closes_at)}
        super().__init__(initial=instants | {"time_zone": benchmark.time_zone}, **bound)

    def full_clean(self) -> None:
        zone = self.data.get("time_zone")
        with timezone.override(zone if zone in schedule.time_zones() else "UTC"):
            super().full_clean()

    def clean_opens_at(self) -> datetime | None:
        return self._checked("opens_at")

    def clean_closes_at(self) -> datetime | None:
        minute = self._checked("closes_at")
        return minute and minute.replace(second=0, microsecond=0) + TO_END_OF_MINUTE

    def _checked(self, name: str) -> datetime | None:
        instant: datetime | None = self.cleaned_data[name]
        if instant and not 2000 <= instant.year < 3000:
            raise forms.ValidationError(f"The year {instant.year} looks like a slip.")
        return instant


class RevealForm(forms.Form):
    sure = forms.BooleanField(label="I know that this is for good, and ends the benchmark")


class DefinitionForm(forms.Form):
    source = forms.CharField(
        label="Definition, in TOML",
        required=False,
        strip=False,
        widget=forms.Textarea(
            attrs={"rows": 28, "spellcheck": "false", "wrap": "off", "class": "source"}
        ),
    )
    file = forms.FileField(label="Or a TOML file, which replaces the text", required=False)
    sure = forms.BooleanField(
        label="Save it all the same", required=False, widget=forms.HiddenInput
    )

    def ask_whether_sure(self) -> None:
        self.fields["sure"].widget = forms.CheckboxInput()

    def clean(self) -> dict[str, Any]:
        source = self.cleaned_data.get("source", "").replace("\r\n", "\n")
        if file := self.cleaned_data.get("file"):
            try:
                source = read_source(file)
            except Refusal as refusal:
                raise forms.ValidationError(str(refusal)) from None
            # If it is refused, it can be mended in the page.
            self.data = {"source": source}
        return {"source": source, "sure": self.cleaned_data["sure"]}


class SearchForm(forms.Form):
    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput)

    @property
    def text(self) -> str:
        return self.cleaned_data["q"] if self.is_valid() else ""


class SanctionForm(forms.Form):
    kind = forms.ChoiceField(
        label="Take it off the tables",
        choices=[
            (Submission.Sanction.HIDDEN, "Hide: while you look into it, or on request"),
            (Submission.Sanction.DISQUALIFIED, "Disqualify: it broke a rule"),
        ],
        initial=Submission.Sanction.HIDDEN,
        widget=forms.RadioSelect,
    )
    reason = _reason("The team is shown this. You can restore the submission later.")


class MarksForm(forms.Form):
    baseline = forms.BooleanField(label="Baseline: a point of reference", required=False)
    verified = forms.BooleanField(label="Verified: you have checked its claims", required=False)


class GrantForm(forms.Form):
    submissions = forms.IntegerField(min_value=0, initial=1)
    runs = forms.IntegerField(min_value=0, initial=0)


class SuspendForm(forms.Form):
    user = forms.ChoiceField(label="Account")
    reason = _reason("It goes in the log.")

    def __init__(self, names: list[str], **bound: Any) -> None:
        super().__init__(**bound)
        self.fields["user"] = forms.ChoiceField(label="Account", choices=[(n, n) for n in names])


class AppointForm(forms.Form):
    name = forms.CharField(
        label="Username",
        help_text="They will be able to download the gold, so they should not compete.",
    )
    competes = forms.BooleanField(
        label="Appoint them all the same", required=False, widget=forms.HiddenInput
    )

    def ask_whether_sure(self) -> None:
        self.fields["competes"].widget = forms.CheckboxInput()


class SnapshotForm(forms.Form):
    title = forms.CharField(
        max_length=snapshots.LONGEST_TITLE, help_text="Such as “Official results, 2027”."
    )


class TakedownForm(forms.Form):
    WHOLE = "whole"

    entry = forms.ChoiceField()
    reason = _reason("Visitors are shown this, with the date.")
    sure = forms.BooleanField(label="I know that this cannot be undone")

    def __init__(self, entries: dict[str, str], **bound: Any) -> None:
        super().__init__(**bound)
        choices = [("", "Choose…"), (self.WHOLE, "The whole snapshot"), *entries.items()]
        self.fields["entry"] = forms.ChoiceField(
            label="What to erase",
            choices=choices,
            widget=forms.Select({"data-local": True}),
            help_text="An entry's id starts the last part of its page's address.",
        )
