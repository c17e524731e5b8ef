"""The participant's forms. Their fields are named as in the API, which the upload script calls."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Any

from django import forms

from leaderboard.domain.entries.submissions import MAX_DECLARATION_LENGTH, MAX_LENGTHS, Details
from leaderboard.models import Team
from scoring.benchmarks.definition import Declaration, Definition
from scoring.benchmarks.seeds import MAX_SEED
from scoring.files.clutter import PASSED_OVER
from scoring.kinds import kind_named

DECLARED = "declarations."
READINGS = {
    "ranks": "Ranks: each candidate's place, in candidate order, lowest best",
    "scores": "Scores: one for each candidate, highest best",
    "order": "Order: the candidates' indexes, best first, as argsort(-scores) gives",
}
VISIBILITIES = {
    "public": "Public: ranked under your team's name",
    "anonymous": "Anonymous: ranked without your team and links, for peer review",
    "private": "Private: in no ranking, and seen by your team and the organisers alone",
}


class BenchmarkForm(forms.Form):
    """A form whose fields depend on a benchmark's definition."""

    def __init__(self, *, definition: Definition, **options: Any) -> None:
        super().__init__(**options)
        self.fit(definition)

    def fit(self, definition: Definition) -> None:
        pass

    def _bound(self, names: Iterable[str]) -> list[forms.BoundField]:
        return [self[name] for name in names if name in self.fields]


def _link_field(label: str, name: str) -> forms.CharField:
    widget = forms.URLInput({"placeholder": "https://"})
    return forms.CharField(label=label, required=False, max_length=MAX_LENGTHS[name], widget=widget)


class DetailsForm(BenchmarkForm):
    name = forms.CharField(max_length=MAX_LENGTHS["name"], help_text="As the tables will show it.")
    description = forms.CharField(required=False, widget=forms.Textarea({"rows": 3}))
    paper_url = _link_field("Paper", "paper_url")
    code_url = _link_field("Code", "code_url")
    deterministic = forms.BooleanField(
        label="The system is deterministic, so one seed is enough", required=False
    )
    visibility = forms.ChoiceField(
        choices=VISIBILITIES.items(), initial="public", required=False, widget=forms.RadioSelect
    )

    def fit(self, definition: Definition) -> None:
        super().fit(definition)
        for declaration in definition.declarations:
            self.fields[DECLARED + declaration.key] = _declaration_field(declaration)
        if definition.seeds == 1:
            del self.fields["deterministic"]

    @staticmethod
    def values_of(details: Details) -> dict[str, Any]:
        return asdict(details) | {DECLARED + k: v for k, v in details.declarations.items()}

    def declaration_fields(self) -> list[forms.BoundField]:
        return self._bound(name for name in self.fields if name.startswith(DECLARED))

    def details(self) -> Details:
        sent = self.cleaned_data
        given = {each.name: sent[each.name] for each in fields(Details) if sent.get(each.name)}
        declared = {k.removeprefix(DECLARED): v for k, v in sent.items() if k.startswith(DECLARED)}
        return Details(**given, declarations=declared)


def _declaration_field(declaration: Declaration) -> forms.Field:
    common: dict[str, Any] = {
        "label": declaration.label,
        "help_text": declaration.help,
        "required": declaration.required,
    }
    if declaration.kind == "choice":
        choices = [("", "Not declared"), *((each, each) for each in declaration.choices)]
        return forms.ChoiceField(choices=choices, **common)
    if declaration.kind == "number":
        low, high = declaration.minimum, declaration.maximum
        return forms.FloatField(min_value=low, max_value=high, **common)
    return forms.CharField(max_length=MAX_DECLARATION_LENGTH, **common)


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.Field):
    widget = ManyFilesInput

    def clean(self, value: list[Any] | None) -> list[Any]:
        if not value:
            raise forms.ValidationError("Choose a prediction file, a zip or a folder.")
        return value


class AnswerForm(BenchmarkForm):
    threshold = forms.FloatField(
        required=False, help_text="For probabilities: from which an item is positive, such as 0.5."
    )

    def fit(self, definition: Definition) -> None:
        super().fit(definition)
        option = kind_named(definition.task.kind).option
        if option != "threshold":
            del self.fields["threshold"]
        if option == "as":
            choices = {"": "Tell from the files"} | READINGS
            self.fields["as"] = forms.ChoiceField(
                label="The files hold",
                choices=choices.items(),
                required=False,
                help_text="A choice holds for every file. Leave it if they differ.",
            )

    def reading_fields(self) -> list[forms.BoundField]:
        return self._bound(["as", "threshold"])


class FilesForm(AnswerForm):
    passed_over = PASSED_OVER  # By which its script tells a remark on a file from a fault
    file = ManyFilesField()
    seed = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=MAX_SEED,
        widget=forms.NumberInput({"placeholder": "From the paths, or 1"}),
    )

    def fit(self, definition: Definition) -> None:
        super().fit(definition)
        choices = {
            "language": {each.code: f"{each.name} ({each.code})" for each in definition.languages},
            "setting": {each.slug: each.title for each in definition.settings},
        }
        for name, titles in choices.items():
            if len(titles) > 1:
                options_shown = [("", "From the paths"), *titles.items()]
                self.fields[name] = forms.ChoiceField(choices=options_shown, required=False)

    def cell_fields(self) -> list[forms.BoundField]:
        return self._bound(["language", "setting", "seed"])


class SubmitForm(FilesForm, DetailsForm):
    check_only = forms.BooleanField(required=False)

    def __init__(self, *, teams: list[Team], **options: Any) -> None:
        super().__init__(**options)
        if len(teams) > 1:
            self.fields["team"] = forms.ChoiceField(
                choices=[("", "Choose…"), *((team.name, team.name) for team in teams)],
                help_text="You enter a benchmark with one team. Your first own file settles it.",
            )


class NameForm(forms.Form):
    name = forms.CharField()


class PasswordForm(forms.Form):
    password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
