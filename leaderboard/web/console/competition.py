"""Dates, the reveal and snapshots."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import Model, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect

from leaderboard.domain import audit
from leaderboard.domain.gold import preview, test_sets
from leaderboard.domain.organising import finals, moderation, moves, schedule
from leaderboard.domain.results import rankings, snapshots
from leaderboard.models import Benchmark, Run, Snapshot
from leaderboard.web.base import UserRequest, page_of, posted, reported
from leaderboard.web.console import forms
from leaderboard.web.console.access import for_organisers_of, show
from leaderboard.web.stale_forms import minding_others, require_seen, seen


@for_organisers_of(Benchmark)
def competition(request: UserRequest, benchmark: Benchmark) -> HttpResponse:
    by, here = request.user, redirect("console-competition", benchmark.slug)
    dates = minding_others(forms.ScheduleForm(benchmark, **posted(request, "dates")))
    reveal = forms.RevealForm(**posted(request, "reveal"))
    warnings = _warnings(benchmark)
    warned_of = [(kind, x.pk) for kind, rows in warnings.items() for x in rows]
    if dates.is_valid():
        with reported(request, "The dates have been saved.", dates):
            schedule.set_window(by=by, benchmark=benchmark, **dates.cleaned_data)
            return here
    elif reveal.is_valid():
        with reported(request):
            require_seen(request, warned_of, "There is a new warning")
            finals.reveal(by=by, benchmark=benchmark)
        return here
    revealing = schedule.reveal_is_asked(benchmark)
    benchmark.refresh_from_db(fields=["revealed_at"])  # Its job may have ended just now
    tables = finals.ranked_tables(benchmark)
    previewing = tables and "table" in request.GET and not revealing
    unshared = benchmark.tracks.exclude(test_set__private_share__gt=0)
    return show(
        request,
        "competition",
        benchmark,
        dates=dates,
        reveal=reveal,
        **warnings,
        seen=seen(warned_of),
        by_date=finals.picks_by_date_alone(benchmark),
        final_tables=tables,
        spenders=list(filter(None, map(preview.spent_by, test_sets.live(benchmark)))),
        unshared=unshared.count(),
        unshared_scope=benchmark.definition.scope_of(unshared.values_list("setting", "language")),
        picking_table=rankings.table_caption(
            benchmark.definition, benchmark.definition.finals_table
        ),
        revealing=revealing,
        obstacle=finals.why_not_reveal(benchmark),
        pending=_runs(benchmark).filter(status__in=Run.PENDING).count(),
        teams=benchmark.submissions.exclude(charged_at=None).values("team").distinct().count(),
        decided=finals.all_chosen(benchmark).values("team").distinct().count(),
        **(_private_ranking(request, benchmark, tables) if previewing else {}),
    )


@for_organisers_of(Benchmark)
def snapshot_list(request: UserRequest, benchmark: Benchmark) -> HttpResponse:
    form = forms.SnapshotForm(**posted(request))
    if form.is_valid():
        with reported(request, form=form):
            snapshots.freeze(by=request.user, benchmark=benchmark, **form.cleaned_data)
            return redirect("console-snapshots", benchmark.slug)
    listed = benchmark.snapshots.all()
    freezing = sum(not each.frozen for each in listed)
    return show(
        request,
        "snapshots",
        benchmark,
        form=form,
        snapshots=listed,
        freezing=freezing,
        pending=_runs(benchmark).filter(status__in=Run.PENDING).count(),
        lacks_final=not benchmark.revealed_at and finals.ranked_tables(benchmark),
    )


@for_organisers_of(Snapshot)
def takedown(request: UserRequest, snapshot: Snapshot) -> HttpResponse:
    form = forms.TakedownForm(snapshots.entries(snapshot), **posted(request))
    if form.is_valid():
        chosen, reason = form.cleaned_data["entry"], form.cleaned_data["reason"]
        entry = None if chosen == form.WHOLE else UUID(chosen)
        with reported(request, "It has been taken down.", form):
            snapshots.take_down(by=request.user, snapshot=snapshot, reason=reason, entry=entry)
            return redirect("console-snapshots", snapshot.benchmark.slug)
    history = audit.history(snapshot)
    return show(
        request, "takedown", snapshot.benchmark, snapshot=snapshot, form=form, history=history
    )


def _warnings(benchmark: Benchmark) -> dict[str, Iterable[Model]]:
    """The rows that an organiser should look at before the reveal, which is for good."""
    return {
        "late": schedule.late_entries(benchmark),
        "hidden": finals.under_review(benchmark),
        "suspects": moderation.flagged(benchmark).select_related("team").order_by("created_at"),
        "of_suspended": finals.of_suspended(benchmark),
        "misfits": finals.with_misfits(benchmark),
        "narrow": finals.too_narrow(benchmark),
        "left_out": finals.teams_left_out(benchmark),
        "failed": _runs(benchmark).filter(status=Run.Status.FAILED),
    }


def _runs(benchmark: Benchmark) -> QuerySet[Run]:
    return Run.objects.filter(submission__in=benchmark.submissions.entries())


def _private_ranking(
    request: UserRequest, benchmark: Benchmark, tables: list[tuple[str, str]]
) -> dict[str, Any]:
    picker = forms.TableForm(benchmark.definition, tables, request.GET["table"])
    found = moves.of_reveal(by=request.user, benchmark=benchmark, table=picker.key)
    return {"picker": picker, "page": page_of(request, found)}
