"""The submit page. With JavaScript its form goes to the API in pieces; without, it comes here."""

import hashlib
import secrets

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leaderboard import transfers
from leaderboard.domain import disclosure
from leaderboard.domain.entries import quotas, sample_files, submissions, uploads
from leaderboard.domain.gold import packs, test_sets
from leaderboard.domain.people import teams
from leaderboard.models import Benchmark, Submission
from leaderboard.web.base import UserRequest, posted, reported
from leaderboard.web.participant.forms import SubmitForm
from scoring.errors import Refusal


def choose_benchmark(request: HttpRequest) -> HttpResponse:
    cards = [(each, uploads.why_none_taken(each)) for each in Benchmark.objects.all()]
    return render(request, "participant/choose.html", {"cards": cards})


def submit(request: UserRequest, benchmark: str) -> HttpResponse:
    chosen = get_object_or_404(Benchmark, slug=benchmark)
    choices = teams.choices(request.user, chosen)
    form = SubmitForm(
        **posted(request),
        definition=chosen.definition,
        teams=choices,
        initial={"visibility": submissions.usual_visibility(request.user, chosen)},
    )
    if form.is_valid():
        with reported(request, form=form):
            return redirect("my-submission", _create(request, chosen, form).pk)
    allowances = [quotas.allowance(team, chosen) for team in choices]
    context = {
        "form": form,
        "nonce": secrets.token_hex(16),
        "closed": uploads.why_none_taken(chosen),
        "benchmark": chosen,
        "earlier": submissions.latest_by_name(request.user, chosen),
        "veiled": submissions.anonymous(request.user, chosen).filter(disclosure.listed()).first(),
        "allowances": allowances,
        "is_spent": not any(each.submissions_left and each.runs_left for each in allowances),
        "has_pack": bool(packs.offers(chosen)),
        "scales": test_sets.scales(chosen),
        "samples": sample_files.of(chosen),
    }
    return render(request, "participant/submit.html", context)


def sample(request: UserRequest, benchmark: str) -> FileResponse:
    track = {name: request.GET.get(name, "") for name in ("language", "setting")}
    try:
        found = sample_files.find(get_object_or_404(Benchmark, slug=benchmark), **track)
    except Refusal:
        raise Http404 from None
    return transfers.download(found.stored_name, found.name)


def _create(request: UserRequest, benchmark: Benchmark, form: SubmitForm) -> Submission:
    fields = form.cleaned_data
    # A second click makes no second submission, while going back and renaming it does.
    nonce = request.POST.get("nonce")
    key = hashlib.sha256(ascii([nonce, fields["name"]]).encode()).hexdigest()
    return uploads.create_submission(
        by=request.user,
        benchmark=benchmark,
        details=form.details(),
        delivery=transfers.delivery(request, fields),
        team=teams.find(request.user, fields.get("team", "")),
        check_only=fields["check_only"],
        request_key=key if nonce else "",
    )
