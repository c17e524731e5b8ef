"""Moderating submissions."""

from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from leaderboard.domain import audit
from leaderboard.domain.entries import flags, reports, statuses
from leaderboard.domain.organising import finals, moderation, schedule
from leaderboard.models import Benchmark, Submission
from leaderboard.web.base import UserRequest, page_of, posted, reported
from leaderboard.web.console import forms
from leaderboard.web.console.access import for_organisers_of, show
from leaderboard.web.stale_forms import minding_others, require_seen, seen

VIEWS = {"": "All", "flagged": "Flagged", "sanctioned": "Hidden or disqualified", "final": "Final"}


@for_organisers_of(Benchmark)
def submissions(request: UserRequest, benchmark: Benchmark) -> HttpResponse:
    search, only = forms.SearchForm(request.GET), request.GET.get("only", "")
    entries = benchmark.submissions.entries()
    narrowed = {
        "flagged": moderation.flagged(benchmark),
        "sanctioned": entries.exclude(sanction=""),
        "final": entries.filter(final=True),
    }
    found = narrowed.get(only, entries).filter(
        Q(name__icontains=search.text) | Q(team__name__icontains=search.text)
    )
    page = page_of(request, found.select_related("team").order_by("-created_at"))
    return show(
        request,
        "submissions",
        benchmark,
        search=search,
        views=VIEWS,
        only=only,
        page=page,
        run_counts=statuses.run_counts(page),
    )


@for_organisers_of(Submission)
def submission(request: UserRequest, submission: Submission) -> HttpResponse:
    if submission.check_only:
        raise Http404("This is a check, not a submission.")
    by, here = request.user, redirect("console-submission", submission.pk)
    sanction = forms.SanctionForm(**posted(request, "sanction"))
    marks = minding_others(forms.MarksForm(initial=vars(submission), **posted(request, "mark")))
    if sanction.is_valid():
        with reported(request, "The submission is off the tables.", sanction):
            _require_sanction_seen(request, submission)
            moderation.sanction(by=by, submission=submission, **sanction.cleaned_data)
            return here
    elif marks.is_valid():
        remark = _missed_finals(submission) * marks.cleaned_data["baseline"]
        with reported(request, f"The marks have been saved.{remark}", marks):
            moderation.mark(by=by, submission=submission, **marks.cleaned_data)
            return here
    elif request.method == "POST" and not (sanction.is_bound or marks.is_bound):
        _press_button(request, submission)
        return here
    report = reports.report(submission, insider=True)
    late = schedule.late_runs(submission.benchmark).filter(submission=submission)
    return show(
        request,
        "submission",
        submission.benchmark,
        submission=submission,
        report=report,
        page=page_of(request, report.runs),
        late=dict(late.values_list("pk", "arrived_at")),
        has_private_share=finals.has_private_share(submission.benchmark),
        has_final_scores=any(run.private_metrics for run in report.runs),
        flags=[(flag, flags.on_live_gold(flag)) for flag in submission.flags.order_by("pk")],
        refundable=moderation.is_refundable(submission),
        history=audit.history(submission)[:20],
        sanction=sanction,
        seen=seen(_sanction_of(submission)),
        marks=marks,
    )


def _press_button(request: UserRequest, submission: Submission) -> None:
    by = request.user
    if posted(request, "restore"):
        with reported(request, f"The submission has been restored.{_missed_finals(submission)}"):
            _require_sanction_seen(request, submission)
            moderation.restore(by=by, submission=submission)
    elif posted(request, "refund"):
        with reported(request, "The team has been granted what this submission cost."):
            moderation.refund(by=by, submission=submission)
    for flag in submission.flags.all():
        if posted(request, f"dismiss-{flag.kind}"):
            with reported(request, "The flag has been dismissed."):
                moderation.dismiss_flag(by=by, flag=flag)


def _sanction_of(submission: Submission) -> list[str]:
    return [submission.sanction, submission.sanction_reason]


def _require_sanction_seen(request: UserRequest, submission: Submission) -> None:
    news = f"Someone has {submission.sanction or 'restored'} this submission"
    require_seen(request, _sanction_of(submission), news)


def _missed_finals(submission: Submission) -> str:
    missed = bool(submission.benchmark.revealed_at) and not submission.final
    return " The entry stays out of the final ranking, which the reveal settled." * missed
