from django.urls import include, path, re_path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from leaderboard.api import accounts, benchmarks, errors, submissions

router = SimpleRouter(use_regex_path=False)
router.register("submissions", submissions.SubmissionViewSet, "api-submission")
router.register("benchmarks", benchmarks.BenchmarkViewSet, "api-benchmark")
router.register("teams", accounts.TeamViewSet, "api-team")
router.register("tokens", accounts.TokenViewSet, "api-token")

urlpatterns = [
    *router.urls,
    path("", include("leaderboard.api.packs")),
    path("", include("leaderboard.api.tables")),
    path("account/", accounts.AccountView.as_view(), name="api-account"),
    path("account/delete/", accounts.AccountDeletionView.as_view(), name="api-account-delete"),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", TemplateView.as_view(template_name="api.html"), name="api-docs"),
    re_path(r"^.*$", errors.no_such_route, name="api-not-found"),
]
