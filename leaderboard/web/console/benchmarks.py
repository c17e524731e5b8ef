"""The console's front page, definitions and organisers."""

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from leaderboard.domain import disclosure, readiness
from leaderboard.domain.gold import test_sets
from leaderboard.domain.organising import benchmarks, moderation, schedule
from leaderboard.domain.people import accounts, roles
from leaderboard.models import Benchmark, User
from leaderboard.web.base import UserRequest, posted, private_page, reported
from leaderboard.web.console import forms
from leaderboard.web.console.access import for_organisers_of, show
from scoring.benchmarks.definition import parse_definition
from scoring.errors import Refusal


@private_page
def home(request: UserRequest) -> HttpResponse:
    user = _any_organiser(request)
    organised = disclosure.organised_by(user)
    cards = [
        {
            "benchmark": each,
            "phase": schedule.phase(each),
            "live": test_sets.live(each).order_by("version"),
            "lost": test_sets.live_but_lost(each),
            "undecided": len(test_sets.undecided(each)),
            "submissions": each.submissions.entries().count(),
            "waiting": each.jobs.owed().count(),
            "flagged": moderation.flagged(each).count(),
            "failed": each.jobs.filter(failed=True).count(),
        }
        for each in organised
    ]
    context = {
        "cards": cards,
        "hold_up": readiness.hold_up(*organised),
        "has_two_factor": roles.with_two_factor().filter(pk=user.pk).exists(),
        "sign_ups": accounts.awaiting_approval().count() if user.is_superuser else 0,
    }
    return render(request, "console/home.html", context)


@private_page
def add(request: UserRequest) -> HttpResponse:
    user = _any_organiser(request)
    starter = render_to_string("console/starter.toml")
    form = forms.DefinitionForm(initial={"source": starter}, **posted(request))
    if form.is_valid():
        with reported(request, "The benchmark has been added. It needs a test set next.", form):
            source = form.cleaned_data["source"]
            if parse_definition(source).slug == parse_definition(starter).slug:
                raise Refusal("slug: choose your own, since a benchmark keeps it for good.")
            added = benchmarks.add(by=user, source=source)
            return redirect("console-benchmark", added.slug)
    return render(request, "console/new.html", {"form": form})


@for_organisers_of(Benchmark)
def definition(request: UserRequest, benchmark: Benchmark) -> HttpResponse:
    form = forms.DefinitionForm(initial={"source": benchmark.source}, **posted(request))
    edition = request.POST.get("edition") or benchmarks.edition(benchmark)
    if form.is_valid():
        with reported(request, "The definition has been saved.", form):
            try:
                benchmarks.update(
                    by=request.user, benchmark=benchmark, based_on=edition, **form.cleaned_data
                )
            except benchmarks.Overtaken:
                edition = benchmarks.edition(benchmark)  # The editor now knows of it
                raise
            except benchmarks.Costly:
                form.ask_whether_sure()
                raise
            return redirect("console-definition", benchmark.slug)
    return show(request, "definition", benchmark, form=form, edition=edition)


@for_organisers_of(Benchmark)
def organisers(request: UserRequest, benchmark: Benchmark) -> HttpResponse:
    by = request.user
    form = forms.AppointForm(**posted(request))
    if form.is_valid():
        with reported(request, "The organiser has been appointed.", form):
            user = accounts.find(form.cleaned_data["name"])
            warning = roles.appointment_warning(benchmark, user)
            if warning and not form.cleaned_data["competes"]:
                form.ask_whether_sure()
                raise Refusal(warning)
            roles.appoint(by=by, benchmark=benchmark, user=user)
            return redirect("console-organisers", benchmark.slug)
    if (dismissal := forms.AppointForm(**posted(request, "dismiss"))).is_valid():
        name = dismissal.cleaned_data["name"]
        with reported(request, f"{name} no longer organises {benchmark}."):
            roles.dismiss(by=by, benchmark=benchmark, user=accounts.find(name))
        stays = disclosure.is_organiser(by, benchmark)
        return redirect("console-organisers", benchmark.slug) if stays else redirect("home")
    guarded = set(roles.with_two_factor().filter(organised=benchmark))
    people = [
        (user, user in guarded, roles.may_dismiss(by, user))
        for user in benchmark.organisers.order_by("username")
    ]
    return show(request, "organisers", benchmark, form=form, people=people)


def _any_organiser(request: UserRequest) -> User:
    user = request.user
    if not benchmarks.may_add(user):
        raise PermissionDenied("The console is for organisers, and you organise no benchmark.")
    return user
