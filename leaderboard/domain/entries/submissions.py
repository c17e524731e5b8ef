"""What a team says about a submission, and may change later."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.validators import URLValidator
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard.domain import disclosure, names, queue
from leaderboard.domain.entries import runs, verification
from leaderboard.domain.locks import locked, mark_changed
from leaderboard.models import Benchmark, Run, Submission, Upload, User
from scoring.benchmarks.definition import Declaration, Definition
from scoring.errors import Refusal

MAX_LENGTHS = {"name": 100, "description": 5000, "paper_url": 500, "code_url": 500}
MAX_DECLARATION_LENGTH = 200


@dataclass(frozen=True, kw_only=True)
class Details:
    name: str
    description: str = ""
    paper_url: str = ""
    code_url: str = ""
    declarations: Mapping[str, Any] = field(default_factory=dict)
    deterministic: bool = False
    visibility: str = Submission.Visibility.PUBLIC

    @classmethod
    def of(cls, submission: Submission) -> "Details":
        values = {each.name: getattr(submission, each.name) for each in fields(cls)}
        # The definition may have dropped a declaration since.
        asked = {each.key for each in submission.benchmark.definition.declarations}
        values["declarations"] = {k: v for k, v in submission.declarations.items() if k in asked}
        return cls(**values)

    def validated(self, definition: Definition) -> dict[str, Any]:
        """The values for a submission's fields."""
        values = asdict(self) | {"name": names.one_line("name", self.name, MAX_LENGTHS["name"])}
        for name, limit in MAX_LENGTHS.items():
            if len(values[name]) > limit:
                raise Refusal(f"{name}: It has {len(values[name])} characters; {limit} fit.")
        for name in ("paper_url", "code_url"):
            _require_web_link(name, values[name])
        if self.visibility not in Submission.Visibility.values:
            raise Refusal(f"visibility: Choose from {', '.join(Submission.Visibility.values)}.")
        return values | {"declarations": _declarations(definition, self.declarations)}


def of_teams(user: User) -> QuerySet[Submission]:
    """The submissions and checks of a user's teams, newest first."""
    mine = Submission.objects.filter(team__in=user.teams.all())
    return mine.select_related("benchmark", "team").order_by("-created_at", "pk")


def usual_visibility(user: User, benchmark: Benchmark) -> str:
    """So that haste publishes nobody: the user's last choice here, a teammate's, or any other."""
    own = of_teams(user).filter(created_by=user)
    own = own.exclude(charged_at=None, visibility=Submission.Visibility.PUBLIC)  # A mere default
    last = (
        own.filter(benchmark=benchmark).first() or anonymous(user, benchmark).first() or own.first()
    )
    return last.visibility if last else Submission.Visibility.PUBLIC


def anonymous(user: User, benchmark: Benchmark) -> QuerySet[Submission]:
    return of_teams(user).filter(benchmark=benchmark, visibility=Submission.Visibility.ANONYMOUS)


def latest_by_name(user: User, benchmark: Benchmark) -> list[Submission]:
    """Of each name, the last submission of the user's teams that still takes files."""
    entries = benchmark.submissions.entries().filter(team__in=user.teams.all())
    standing = entries.filter(withdrawn_at=None, sanction="").order_by("created_at")
    return list({each.name.casefold(): each for each in standing}.values())


def scored_beside(check: Submission) -> Submission | None:
    """Its team's last entry of the same name that has scores."""
    entries = check.team.submissions.filter(benchmark=check.benchmark_id, withdrawn_at=None)
    scored = entries.exclude(charged_at=None).order_by("-created_at")
    return next((each for each in scored if each.name.casefold() == check.name.casefold()), None)


def counterparts(submission: Submission) -> QuerySet[Submission]:
    """For a public one, its team's anonymous entries in any benchmark, and the other way round."""
    kinds = {Submission.Visibility.PUBLIC.value, Submission.Visibility.ANONYMOUS.value}
    if submission.visibility not in kinds or submission.withdrawn_at:
        return Submission.objects.none()
    entries = Submission.objects.entries().filter(team=submission.team_id, withdrawn_at=None)
    return entries.filter(visibility__in=kinds - {submission.visibility})


def require_no_unmasking(submission: Submission) -> None:
    """A team's public submission would show whose its anonymous one of the same name is."""
    for twin in counterparts(submission):
        if twin.name.casefold() == submission.name.casefold():
            raise Refusal(
                f"Your team's submission {twin.name} in {twin.benchmark} is {twin.visibility}. "
                "A public and an anonymous one of the same name would show whose both are, so give "
                "one of them another name."
            )


def files(*, by: User, submission: Submission) -> QuerySet[Upload]:
    if not disclosure.is_insider(by, submission):
        raise PermissionDenied("Only the team's members may download its files.")
    return submission.uploads.all()


def edit(*, by: User, submission: Submission, details: Details) -> None:
    disclosure.require_member(by, submission.team)
    values = details.validated(submission.benchmark.definition)
    with locked(submission.benchmark_id):
        if any(values[claim] != getattr(submission, claim) for claim in verification.CLAIMS):
            verification.lapse(by=by, submission=submission, reason="its claims were edited")
        seen_as = submission.name, submission.visibility
        change(submission, **values)
        if seen_as != (submission.name, submission.visibility):
            require_no_unmasking(submission)


def withdraw(*, by: User, submission: Submission) -> None:
    """Take a submission off the tables for good. What it cost in quota stays spent."""
    disclosure.require_member(by, submission.team)
    with locked(submission.benchmark_id):
        submission.runs.exclude(status=Run.Status.SCORED).delete()
        runs.drop_uploads(submission.uploads.filter(runs=None))
        # Without its key, the same command starts a new submission rather than resuming this.
        at = submission.withdrawn_at or timezone.now()
        change(submission, withdrawn_at=at, final=False, request_key="", more_announced_at=None)


def change(submission: Submission, **values: Any) -> None:
    """Set fields under the benchmark's lock, and have pages and rank ranges follow."""
    for name, value in values.items():
        setattr(submission, name, value)
    submission.save(update_fields=list(values))
    if submission.runs.filter(status=Run.Status.SCORED).exists():
        queue.add_refresh(submission, new_scores=False)
    mark_changed(submission.benchmark_id)


def _require_web_link(name: str, link: str) -> None:
    try:
        if link:
            URLValidator(schemes=["http", "https"])(link)
    except ValidationError:
        raise Refusal(f"{name}: Give a link that starts with http:// or https://.") from None


def _declarations(definition: Definition, given: Mapping[str, Any]) -> dict[str, str | float]:
    known = [declaration.key for declaration in definition.declarations]
    if unknown := sorted(set(given) - set(known)):
        raise Refusal(
            f"declarations: {definition.title} does not ask for {unknown[0]!r}. "
            f"It asks for: {', '.join(known) or 'nothing'}."
        )
    declared = {}
    for declaration in definition.declarations:
        value = given.get(declaration.key)
        if text := " ".join(str("" if value is None else value).split()):
            declared[declaration.key] = _declared_value(declaration, text)
        elif declaration.required:
            raise Refusal(
                f"{declaration.key}: {definition.title} requires this declaration. "
                f"Give it, as with --declare {declaration.key}=VALUE."
            )
    return declared


def _declared_value(declaration: Declaration, text: str) -> str | float:
    if declaration.kind == "number":
        return _declared_number(declaration, text)
    if declaration.kind == "choice":
        for choice in declaration.choices:
            if choice.casefold() == text.casefold():
                return choice
        raise Refusal(f"{declaration.key}: Choose from {', '.join(declaration.choices)}.")
    return names.one_line(declaration.key, text, MAX_DECLARATION_LENGTH)


def _declared_number(declaration: Declaration, text: str) -> float:
    number = declaration.number_in(text)
    if declaration.minimum is not None and number < declaration.minimum:
        raise Refusal(f"{declaration.key}: It must be at least {declaration.minimum:g}.")
    if declaration.maximum is not None and number > declaration.maximum:
        raise Refusal(f"{declaration.key}: It must be at most {declaration.maximum:g}.")
    return number
