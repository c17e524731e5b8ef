"""The submit page as it works without JavaScript."""

import io

import pytest
from django.utils.html import strip_tags

from leaderboard.domain.people import teams
from leaderboard.models import Submission
from tests.support import builders
from tests.support.builders import drain
from tests.support.entries import GOOD, SWH
from tests.support.xmind import ZERO_SHOT

pytestmark = pytest.mark.usefixtures("logged_in")


def send(client, **fields):
    form = {"name": "N", "language": "swh", "setting": ZERO_SHOT, "nonce": "n"} | fields
    return client.post("/submit/xmind/", form | {"file": io.BytesIO(GOOD)}, follow=True)


def test_what_was_typed_survives_a_refusal(client, ranking):
    typed = {
        "name": "שם <b>",
        "description": "Two lines\nof text",
        "declarations.tuned_on": "Nothing",
    }
    page = send(client, paper_url="ftp://example.org/", **typed)
    assert "http://" in page.context["form"].errors["paper_url"][0]
    for kept in ('value="שם &lt;b&gt;"', "Two lines\nof text", '"Nothing" selected'):
        assert kept in page.text


def test_a_page_refreshes_itself_from_queued_to_scored(client, ranking):
    send(client)
    page = send(client)  # A double click
    assert Submission.objects.count() == 1
    for shown in ("place 1 in the queue", "167 missing", 'http-equiv="refresh"', "4 submissions"):
        assert shown in page.text
    drain()
    done = client.get(page.request["PATH_INFO"]).text
    assert ("See the ranking" in done, 'http-equiv="refresh"' in done) == (True, False)


def test_what_is_left_today_is_shown_for_each_team_that_may_enter(client, ranking, participant):
    teams.create(by=participant, name="Lab")
    card = client.get("/submit/xmind/").text.split("Left today")[1].split("</section>")[0]
    assert (participant.username in card, "Lab" in card) == (True, True)


def test_a_spent_quota_is_told_above_the_form(client, ranking):
    for number in range(ranking.definition.quota.submissions_per_day):
        assert "quota is spent" not in client.get("/submit/xmind/").text
        send(client, nonce=str(number))
    assert "quota is spent" in client.get("/submit/xmind/").text.split("data-upload")[0]


def test_each_test_set_has_its_own_sample(client, ranking):
    other = builders.GeneratedTestSet("ranking", 30, seed=1)
    builders.load_gold("xmind", other.gold(), languages=["fin"])
    assert client.get("/submit/xmind/").text.count("Download the sample") == 2
    samples = [client.get("/submit/xmind/sample/", {"language": code}) for code in ("swh", "fin")]
    assert [sample.getvalue().count(b"\n") for sample in samples] == [150, 30]


def test_a_login_for_a_file_leads_to_the_page_that_offers_it(client, ranking, participant):
    entry = f"/my/submissions/{builders.upload(participant, ranking, {SWH: GOOD}).pk}/"
    client.logout()
    for page, file in [
        ("/submit/xmind/", "sample/"),
        (entry, "files/1/"),
        ("/packs/xmind/", "1/download/"),
    ]:
        assert client.get(page + file).url == f"/accounts/login/?next={page}"


def test_the_names_of_the_classes_reach_participants(client, participant):
    slug = "mevaker-extraction"
    builders.load_gold(slug, b"id,label\na,1\nb,0")
    client.force_login(participant)
    for page in (f"/benchmarks/{slug}/", f"/submit/{slug}/"):
        assert "1 for conclusion, 0 for non-conclusion" in strip_tags(client.get(page).text)


def test_the_declared_range_reaches_participants(client, participant):
    slug, data = "mevaker-allocation", builders.SIMILARITY
    benchmark = builders.load_gold(slug, data.gold(), score_range=(0, 5))
    client.force_login(participant)
    for page in (f"/benchmarks/{slug}/", f"/submit/{slug}/"):
        assert "0 to 5" in client.get(page).text
    assert client.get(f"/api/v1/benchmarks/{slug}/").json()["tracks"][0]["range"] == [0, 5]
    assert client.get("/api/v1/benchmarks/xmind/").json()["tracks"][0]["range"] is None
    entry = builders.submit(participant, benchmark, {"cosines.csv": data.predictions(1)})
    assert "a small part of the range of 0 to 5" in client.get(f"/my/submissions/{entry.pk}/").text
