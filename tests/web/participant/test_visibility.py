"""No default, edit or check unmasks an anonymous entry."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from leaderboard.models import Submission
from tests.support import builders
from tests.support.entries import CUT_SHORT, GOOD, SWH

pytestmark = pytest.mark.usefixtures("logged_in")


def test_a_newcomers_form_starts_anonymous_beside_a_teammates(client, ranking, participant, rival):
    entry = builders.submit(participant, ranking, {SWH: GOOD}, details={"visibility": "anonymous"})
    client.force_login(rival)

    def offered():
        return client.get("/submit/xmind/").context["form"]["visibility"].value()

    assert offered() == "public"
    entry.team.members.add(rival)
    assert offered() == "anonymous"


def test_an_anonymous_entry_gets_no_public_twin_from_the_form(client, ranking, participant):
    files = {"swh_zs_mono.txt": builders.RANKING.predictions(1)}
    builders.submit(participant, ranking, files, name="Veiled", details={"visibility": "anonymous"})
    builders.submit(participant, ranking, {SWH: CUT_SHORT}, name="Rejected")
    client.force_login(participant)
    assert client.get("/submit/xmind/").context["form"]["visibility"].value() == "anonymous"

    file = SimpleUploadedFile(*files.popitem())
    page = client.post("/submit/xmind/", {"name": "veiled", "visibility": "public", "file": file})
    assert ("would show whose both are" in page.text, Submission.objects.count()) == (True, 2)


@pytest.mark.parametrize(("first", "second"), [("public", "anonymous"), ("anonymous", "public")])
def test_no_edit_or_entered_check_makes_such_a_twin(client, ranking, participant, first, second):
    def send(name, visibility, **options):
        files, details = {"swh_zs_mono.txt": GOOD}, {"visibility": visibility}
        return builders.submit(participant, ranking, files, name=name, details=details, **options)

    check, other = send("Twin", second, check_only=True), send("Other", "private")
    send("Twin", first)
    client.force_login(participant)
    edit = {"name": "Twin", "visibility": second}
    for route, entry in (("enter-check", check), ("edit-submission", other)):
        page = client.post(reverse(route, args=[entry.pk]), edit, follow=True)
        assert "would show whose both are" in page.text
    assert "Edit <bdi>Other</bdi>" in page.text
    assert Submission.objects.entries().filter(name="Twin").count() == 1


def test_a_check_says_who_would_see_it_and_changes_no_default(client, ranking, participant):
    builders.submit(participant, ranking, {SWH: GOOD}, details={"visibility": "anonymous"})
    check = builders.submit(participant, ranking, {SWH: GOOD}, name="Next", check_only=True)
    client.force_login(participant)
    assert client.get("/submit/xmind/").context["form"]["visibility"].value() == "anonymous"
    page = client.get(f"/my/submissions/{check.pk}/").text
    assert "<b>public</b>, under the name of <bdi>participant</bdi>" in page


def test_nor_does_another_benchmark(client, ranking, similarity, participant):
    files = {"swh_zs_mono.txt": GOOD}
    builders.submit(participant, ranking, files, name="Veiled", details={"visibility": "anonymous"})
    client.force_login(participant)
    address = reverse("submit", args=[similarity.slug])
    assert client.get(address).context["form"]["visibility"].value() == "anonymous"

    file = SimpleUploadedFile("pairs.csv", builders.SIMILARITY.predictions(1))
    page = client.post(address, {"name": "Veiled", "visibility": "public", "file": file})
    assert ("Veiled in xMIND is anonymous" in page.text, Submission.objects.count()) == (True, 1)


def test_equal_scores_are_warned_of_on_the_form_and_atop_the_result(client, ranking, participant):
    assert "equal scores" not in client.get("/submit/xmind/").text
    veiled = {"name": "Veiled", "details": {"visibility": "anonymous"}}
    builders.submit(participant, ranking, {SWH: GOOD}, **veiled)
    assert "<bdi>Veiled</bdi> is anonymous" in client.get("/submit/xmind/").text
    twin = builders.submit(participant, ranking, {SWH: GOOD}, name="Open")
    top = client.get(f"/my/submissions/{twin.pk}/").text.partition("<table")[0]
    assert "shares predictions with your team's anonymous submission" in top
