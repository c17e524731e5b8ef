"""Test sets: import, preview, staging and the switch."""

from typing import Any

from django.db.models import Count
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from leaderboard.domain import audit
from leaderboard.domain.gold import lost_files, preview, switching, test_sets
from leaderboard.domain.organising import moves
from leaderboard.models import Benchmark, TestSet
from leaderboard.web.base import UserRequest, form_target, page_of, posted, reported
from leaderboard.web.console import forms
from leaderboard.web.console.access import for_organisers_of, show
from leaderboard.web.stale_forms import require_seen, seen


@for_organisers_of(Benchmark)
def index(request: UserRequest, benchmark: Benchmark) -> HttpResponse:
    listed = benchmark.test_sets.order_by("-pk")
    without_gold = benchmark.tracks.filter(test_set=None).values_list("setting", "language")
    return show(
        request,
        "test_sets",
        benchmark,
        test_sets=[
            (each, test_sets.stage_of(each), preview.coverage(each), preview.partial_coverage(each))
            for each in listed
        ],
        live_counts=dict(benchmark.tracks.values_list("test_set").annotate(Count("pk")).order_by()),
        lost=test_sets.live_but_lost(benchmark),
        without_gold=without_gold,
        scope_without_gold=benchmark.definition.scope_of(without_gold),
    )


@for_organisers_of(Benchmark)
def import_gold(request: UserRequest, benchmark: Benchmark) -> HttpResponse:
    by_id = {str(each.pk): each for each in benchmark.test_sets.all()}
    corrected = by_id.get(request.GET.get("corrects", ""))
    like = (
        test_sets.model_for_correction(corrected) if corrected else test_sets.predecessor(benchmark)
    )
    form = forms.ImportForm(benchmark.definition, like, **posted(request))
    served = benchmark.tracks.filter(test_set=None)
    if corrected:
        served = corrected.live_tracks.all() or corrected.tracks.all()
    if served:
        form.initial["languages"] = [track.language for track in served]
        form.initial["settings"] = [track.setting for track in served]
    if form.is_valid():
        given = form.cleaned_data
        with reported(request, form=form):
            added = test_sets.add(
                by=request.user,
                benchmark=benchmark,
                file=given["file"],
                file_name=given["file"].name,
                tracks=test_sets.choose_tracks(
                    benchmark,
                    languages=given.get("languages", ()),
                    settings=given.get("settings", ()),
                ),
                labels=given["labels"],
                private_share=given["private_share"],
                score_range=(given["low"], given["high"]) if "low" in given else None,
            )
            return redirect("console-test-set", added.pk)
    return show(request, "import", benchmark, form=form, corrected=corrected)


@for_organisers_of(TestSet)
def detail(request: UserRequest, test_set: TestSet) -> HttpResponse:
    benchmark, stage = test_set.benchmark, test_sets.stage_of(test_set)
    rescored, runs = switching.rescoring_progress(test_set)
    misfits, cautions = switching.misfits(test_set), preview.cautions(test_set)
    if stage == "live":  # On a track that another version has taken, they may be ranked again
        misfits = misfits.filter(run__track__test_set=test_set)
    return show(
        request,
        "test_set",
        benchmark,
        test_set=test_set,
        stage=stage,
        lost=[test_set] * lost_files.is_lost(test_set),
        facts=preview.facts(test_set),
        elsewhere=test_set.tracks.exclude(test_set=test_set).count(),
        without_gold=benchmark.tracks.filter(test_set=None).count(),
        live_on=preview.partial_coverage(test_set),
        replaced=test_sets.replaced_by(test_set),
        cautions=cautions,
        seen=seen(cautions),
        rescored=rescored,
        runs=runs,
        failed=test_set.jobs.filter(failed=True).count(),
        misfits=page_of(request, misfits, "misfits"),
        misfit_count=misfits.count(),
        history=audit.history(test_set)[:20],
        **(_moves(request, test_set) if stage == "rescored" else {}),
    )


@form_target
@for_organisers_of(TestSet)
def act(request: UserRequest, test_set: TestSet) -> HttpResponseBase:
    by, action = request.user, request.POST.get("action")
    with reported(request, "The draft has been deleted." if action == "discard" else ""):
        if action in ("stage", "go-live", "switch"):
            require_seen(request, preview.cautions(test_set), "There is a new warning")
        if action in ("stage", "go-live"):
            switching.stage(by=by, test_set=test_set, switch_when_ready=action == "go-live")
        elif action == "switch":
            switching.switch(by=by, test_set=test_set)
        elif action == "unstage":
            switching.unstage(by=by, test_set=test_set)
        elif action == "discard":
            test_sets.discard(by=by, test_set=test_set)
            return redirect("console-benchmark", test_set.benchmark.slug)
        elif action == "download":
            file = test_sets.download(by=by, test_set=test_set)
            return FileResponse(file, as_attachment=True, filename=test_set.file_name)
    return redirect("console-test-set", test_set.pk)


def _moves(request: UserRequest, test_set: TestSet) -> dict[str, Any]:
    keys = moves.tables_moved_by(test_set)
    if not keys:
        return {}
    picker = forms.TableForm(test_set.benchmark.definition, keys, request.GET.get("table", ""))
    final, public = (
        moves.of_switch(by=request.user, test_set=test_set, table=picker.key, private=private)
        for private in (True, False)
    )
    titled = [("How ranks would move", public)]
    if final:
        titled = [("How final ranks would move", final), ("How public ranks would move", public)]
    rankings = [
        (title, sum(move.climb != 0 for move in found), page_of(request, found))
        for title, found in titled
    ]
    return {"picker": picker, "rankings": rankings}
