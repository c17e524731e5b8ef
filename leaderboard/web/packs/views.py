"""The page where participants get a benchmark's input pack."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from leaderboard.domain.gold import packs
from leaderboard.models import Benchmark
from leaderboard.web.base import UserRequest, form_target, private_page, reported
from scoring.errors import Refusal
from scoring.kits.catalogue import KITS


@require_safe
def page(request: HttpRequest, benchmark: str) -> HttpResponse:
    found, viewer = get_object_or_404(Benchmark, slug=benchmark), request.user
    offers = [
        (offer, packs.why_no_download(viewer, offer.pack), packs.has_accepted(viewer, offer.pack))
        for offer in packs.offers(found)
    ]
    context = {"benchmark": found, "offers": offers, "kit": KITS.get(found.slug)}
    context["usual_command"] = packs.usual_command(found)
    return render(request, "packs/pack.html", context)


@form_target
@private_page
def accept(request: UserRequest, benchmark: str, pk: int) -> HttpResponse:
    pack = packs.find_offered(get_object_or_404(Benchmark, slug=benchmark), pk)
    with reported(request):
        if pack is None:
            raise Refusal("The pack or its terms have changed meanwhile. Read them again.")
        packs.accept_terms(by=request.user, pack=pack)
    return redirect("pack", benchmark)


@require_safe
def download(request: UserRequest, benchmark: str, pk: int) -> FileResponse:
    pack = packs.find_offered(get_object_or_404(Benchmark, slug=benchmark), pk)
    if pack is None:
        raise Http404
    file = packs.download(by=request.user, pack=pack)
    return FileResponse(file, as_attachment=True, filename=pack.file_name)
