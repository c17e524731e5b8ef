"""A team's own view of its submissions, and what it may do to them."""

from typing import Any
from uuid import UUID

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from leaderboard import transfers
from leaderboard.domain import disclosure
from leaderboard.domain.entries import doubts, follow_ups, quotas, reports, submissions, uploads
from leaderboard.domain.entries.submissions import Details
from leaderboard.domain.entries.summaries import summaries
from leaderboard.domain.organising import finals, schedule
from leaderboard.domain.people import teams
from leaderboard.domain.results import placings, rankings
from leaderboard.models import Run, Submission
from leaderboard.web.base import UserRequest, form_target, page_of, posted, reported
from leaderboard.web.participant.forms import READINGS, AnswerForm, DetailsForm, FilesForm
from leaderboard.web.participant.grid import grid_of, warnings_of
from leaderboard.web.stale_forms import minding_others, require_seen, seen
from scoring.errors import Refusal


def my_submissions(request: UserRequest) -> HttpResponse:
    page = page_of(request, submissions.of_teams(request.user))
    context = {"page": page, "summaries": summaries(page)}
    return render(request, "participant/submissions.html", context)


def my_submission(request: UserRequest, pk: UUID) -> HttpResponse:
    submission = _find(request, pk)
    if request.method != "POST" and not disclosure.is_insider(request.user, submission):
        return redirect(submission)
    if request.method == "POST":
        disclosure.require_member(request.user, submission.team)
    form = FilesForm(**posted(request), definition=submission.benchmark.definition)
    if form.is_valid():
        with reported(request, form=form):
            delivery = transfers.delivery(request, form.cleaned_data)
            uploads.add_files(by=request.user, submission=submission, delivery=delivery)
            return redirect("my-submission", pk)
    template = "live" if "live" in request.GET else "submission"
    context = _context(request, submission) | {"form": form}
    return render(request, f"participant/{template}.html", context)


def edit(request: UserRequest, pk: UUID) -> HttpResponse:
    submission = _own(request, pk)
    form = DetailsForm(
        **posted(request),
        definition=submission.benchmark.definition,
        initial=DetailsForm.values_of(Details.of(submission)),
    )
    if minding_others(form).is_valid():
        with reported(request, form=form):
            submissions.edit(by=request.user, submission=submission, details=form.details())
            return redirect("my-submission", pk)
        submission.refresh_from_db()  # It holds the details that were refused
    context = {"form": form, "submission": submission, "benchmark": submission.benchmark}
    return render(request, "participant/edit.html", context)


def withdraw(request: UserRequest, pk: UUID) -> HttpResponse:
    submission = _own(request, pk)
    if request.method != "POST":
        context = {"submission": submission, "benchmark": submission.benchmark}
        return render(request, "participant/withdraw.html", context)
    with reported(request):
        submissions.withdraw(by=request.user, submission=submission)
    return redirect("my-submission", pk)


@form_target
def answer(request: UserRequest, pk: UUID) -> HttpResponse:
    submission = _own(request, pk)
    form = AnswerForm(**posted(request), definition=submission.benchmark.definition)
    with reported(request):
        if not form.is_valid():
            raise Refusal(*(str(error) for errors in form.errors.values() for error in errors))
        if not (cells := request.POST.getlist("cell")):
            raise Refusal("Tick the files that this answer is for.")
        follow_ups.answer(
            by=request.user,
            submission=submission,
            read_as=form.cleaned_data.get("as", ""),
            threshold=form.cleaned_data.get("threshold"),
            cells=cells,
        )
    return redirect("my-submission", pk)


@form_target
def enter(request: UserRequest, pk: UUID) -> HttpResponse:
    check = _own(request, pk)
    with reported(request):
        if check.check_only:
            require_seen(request, _entered_as(check), "This check has changed")
        follow_ups.enter_check(by=request.user, submission=check)
    return redirect("my-submission", pk)


@form_target
def dismiss(request: UserRequest, pk: UUID) -> HttpResponse:
    uploads.dismiss_not_taken(by=request.user, submission=_own(request, pk))
    return redirect("my-submission", pk)


@form_target
def choose_final(request: UserRequest, pk: UUID) -> HttpResponse:
    with reported(request):
        final = request.POST.get("final") == "true"
        finals.choose(by=request.user, submission=_own(request, pk), final=final)
    return redirect("my-submission", pk)


def download(request: UserRequest, pk: UUID, file_id: int) -> FileResponse:
    files = submissions.files(by=request.user, submission=_find(request, pk))
    upload = get_object_or_404(files, pk=file_id)
    return transfers.download(upload.stored_name, upload.path)


def _find(request: UserRequest, pk: UUID) -> Submission:
    return get_object_or_404(disclosure.visible_submissions(request.user), pk=pk)


def _own(request: UserRequest, pk: UUID) -> Submission:
    submission = _find(request, pk)
    disclosure.require_member(request.user, submission.team)
    return submission


def _entered_as(check: Submission) -> list[object]:
    valid = check.runs.filter(status=Run.Status.VALID).order_by("track", "seed")
    files = valid.values_list("track", "seed", "crc32", "read_as", "threshold")
    return [check.name, check.visibility, list(files)]


def _context(request: UserRequest, submission: Submission) -> dict[str, Any]:
    benchmark, report = submission.benchmark, reports.report(submission, insider=True)
    is_member = disclosure.is_member(request.user, submission.team)
    may_change = is_member and not report.withdrawn
    closed = schedule.why_closed(benchmark, timezone.now())
    takes_runs = is_member and not uploads.why_no_runs(submission, timezone.now())
    barred = teams.why_not_entrant(request.user, benchmark, submission.team) if takes_runs else ""
    may_choose = may_change and finals.takes_finals(benchmark)
    is_narrow = may_choose and report.final and submission in finals.too_narrow(benchmark)
    missed_table = benchmark.definition.finals_table if is_narrow else None
    return {
        "benchmark": benchmark,
        "definition": benchmark.definition,
        "metrics": [metric for metric in benchmark.definition.metrics if not metric.variant],
        "report": report,
        "grid": grid_of(report),
        "warnings": warnings_of(report),
        "refused": sorted((r for r in report.runs if r.errors), key=lambda r: bool(r.question)),
        "scored": [run for run in report.runs if run.status == Run.Status.SCORED],
        "ended": sum(run.status not in Run.PENDING for run in report.runs),
        "place": min((run.place for run in report.runs if run.place), default=None),
        "ranked": None if report.pending else placings.main_table(submission),
        "readings": READINGS,
        "allowance": quotas.allowance(submission.team, benchmark),
        "closed": closed,
        "may_change": may_change,
        "may_add": takes_runs and (report.check_only or not barred),
        "barred": barred,
        "namesake": submissions.scored_beside(submission) if report.check_only else None,
        "seen": seen(_entered_as(submission)) if report.check_only else "",
        "twins": doubts.twin_entries(submission),
        "misses_finals": may_choose and report.visibility == Submission.Visibility.PRIVATE,
        "offers_final": may_choose and (report.final or finals.is_eligible(submission)),
        "missed_table": rankings.table_caption(benchmark.definition, missed_table),
    }
