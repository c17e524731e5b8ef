from django.urls import include, path

from leaderboard.admin import owners_site

handler400 = "leaderboard.api.errors.bad_request"

urlpatterns = [
    path("", include("leaderboard.web.public.urls")),
    path("", include("leaderboard.web.participant.urls")),
    path("", include("leaderboard.web.health")),
    path("", include("leaderboard.web.packs.urls")),
    path("console/", include("leaderboard.web.console.urls")),
    path("snapshots/", include("leaderboard.web.snapshots.urls")),
    path("api/v1/", include("leaderboard.api.urls")),
    path("admin/", owners_site.urls),
]
