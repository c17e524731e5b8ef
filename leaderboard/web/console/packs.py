"""The page where an organiser records or attaches a test set's input pack."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from leaderboard.domain.gold import packs
from leaderboard.models import Pack, PackAcceptance, TestSet
from leaderboard.web.base import UserRequest, form_target, posted, reported
from leaderboard.web.console.access import for_organisers_of, show
from scoring.errors import Refusal
from scoring.kits.catalogue import KITS


class PackForm(forms.Form):
    file = forms.FileField(
        label="Manifest or zip",
        required=False,
        help_text="pack/public/manifest.json, or a zip of pack/public.",
    )
    terms = forms.CharField(
        required=False,
        max_length=100_000,
        widget=forms.Textarea({"rows": 6}),
        help_text="Shown with the pack. Participants accept them before a download.",
    )


@for_organisers_of(TestSet)
def page(request: UserRequest, test_set: TestSet) -> HttpResponse:
    pack, kit = packs.pack_of(test_set), KITS.get(test_set.benchmark.slug)
    form = PackForm(**posted(request), initial={"terms": pack.terms if pack else kit and kit.terms})
    if form.is_valid():
        with reported(request, "The input pack is saved.", form):
            _save(request, form, test_set, pack)
            return redirect("console-pack", test_set.pk)
    accepted = PackAcceptance.objects.filter(pack__test_set=pack.test_set if pack else test_set)
    return show(
        request,
        "pack",
        test_set.benchmark,
        test_set=test_set,
        pack=pack,
        warning=packs.loss_warning(test_set),
        recipe_warning=packs.recipe_warning(test_set),
        form=form,
        acceptances=accepted.select_related("user", "pack").order_by("-pk"),
    )


@form_target
@for_organisers_of(TestSet)
def remove(request: UserRequest, test_set: TestSet) -> HttpResponse:
    with reported(request, "The input pack is removed."):
        if pack := packs.pack_of(test_set):
            packs.remove(by=request.user, pack=pack)
    return redirect("console-pack", test_set.pk)


def _save(request: UserRequest, form: PackForm, test_set: TestSet, pack: Pack | None) -> None:
    user, file, terms = request.user, form.cleaned_data["file"], form.cleaned_data["terms"]
    if file:
        gap = packs.attach(by=user, test_set=test_set, file=file, file_name=file.name, terms=terms)
        if gap:
            messages.warning(request, gap)
    elif pack:
        packs.change_terms(by=user, pack=pack, terms=terms)
    else:
        raise Refusal("Choose the pack's manifest, or a zip of it.")
