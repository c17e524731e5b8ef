from django.urls import path

from leaderboard.web.base import private_file
from leaderboard.web.packs import views

urlpatterns = [
    path("packs/<slug:benchmark>/", views.page, name="pack"),
    path("packs/<slug:benchmark>/<int:pk>/accept/", views.accept, name="pack-accept"),
    path(
        "packs/<slug:benchmark>/<int:pk>/download/",
        private_file(views.download, page="pack"),
        name="pack-download",
    ),
]
