from django.db.models import Q
from django.http import HttpResponse

from leaderboard.models import Benchmark
from leaderboard.web.base import UserRequest, page_of
from leaderboard.web.console import forms
from leaderboard.web.console.access import for_organisers_of, show


@for_organisers_of(Benchmark)
def log(request: UserRequest, benchmark: Benchmark) -> HttpResponse:
    search = forms.SearchForm(request.GET)
    entries = benchmark.log.all()
    for word in search.text.split()[:10]:
        entries = entries.filter(
            Q(actor__icontains=word) | Q(action__icontains=word) | Q(detail__icontains=word)
        )
    return show(request, "log", benchmark, search=search, page=page_of(request, entries))
