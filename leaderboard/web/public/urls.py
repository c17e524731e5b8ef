from django.urls import path
from django.views.generic import RedirectView

from leaderboard.web.public import compare, front, overview, rankings, submission

urlpatterns = [
    path("", front.home, name="home"),
    path("benchmarks/", RedirectView.as_view(pattern_name="home"), name="benchmarks"),
    path("benchmarks/<slug:slug>/", front.benchmark, name="benchmark"),
    path("benchmarks/<slug:slug>/<slug:setting>/", overview.overview, name="overview"),
    path("benchmarks/<slug:slug>/<slug:setting>/<slug:language>/", rankings.table, name="table"),
    path("compare/<slug:slug>/", compare.compare, name="compare"),
    path("submissions/<uuid:pk>/", submission.submission, name="submission"),
    path("submissions/<uuid:pk>/badge.svg", submission.badge, name="badge"),
    path("submissions/<uuid:pk>/citation.bib", submission.citation, name="citation"),
]
