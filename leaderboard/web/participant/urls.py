from django.urls import URLPattern, include, path

from leaderboard.web.base import View, private_file, private_page
from leaderboard.web.participant import account, following, submitting


def private(route: str, view: View, name: str) -> URLPattern:
    return path(route, private_page(view), name=name)


SUBMISSION = "my/submissions/<uuid:pk>/"
TEAM = "my/teams/<int:pk>/"

urlpatterns = [
    path("submit/", submitting.choose_benchmark, name="submit"),
    private("submit/<slug:benchmark>/", submitting.submit, "submit"),
    path(
        "submit/<slug:benchmark>/sample/",
        private_file(submitting.sample, page="submit"),
        name="sample",
    ),
    private("my/submissions/", following.my_submissions, "my-submissions"),
    private(SUBMISSION, following.my_submission, "my-submission"),
    private(f"{SUBMISSION}edit/", following.edit, "edit-submission"),
    private(f"{SUBMISSION}withdraw/", following.withdraw, "withdraw-submission"),
    private(f"{SUBMISSION}answer/", following.answer, "answer-question"),
    private(f"{SUBMISSION}enter/", following.enter, "enter-check"),
    private(f"{SUBMISSION}dismiss/", following.dismiss, "dismiss-not-taken"),
    private(f"{SUBMISSION}final/", following.choose_final, "choose-final"),
    path(
        f"{SUBMISSION}files/<int:file_id>/",
        private_file(following.download, page="my-submission"),
        name="my-file",
    ),
    private("my/account/", account.my_account, "my-account"),
    private("my/account/delete/", account.delete_account, "delete-account"),
    private("my/tokens/<int:pk>/revoke/", account.revoke_token, "revoke-token"),
    private("my/teams/", account.create_team, "create-team"),
    private(TEAM, account.my_team, "my-team"),
    private(f"{TEAM}invitation/", account.renew_invitation, "renew-invitation"),
    private(f"{TEAM}members/<int:member_id>/remove/", account.remove_member, "remove-member"),
    private("join/<slug:code>/", account.invitation, "invitation"),
    path("accounts/", include("allauth.urls")),
]
