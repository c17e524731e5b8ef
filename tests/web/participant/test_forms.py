"""The submission pages as they work without JavaScript."""

import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import strip_tags

from leaderboard.cli.client.advice import how_to_mend
from leaderboard.domain.entries import uploads
from leaderboard.domain.people import teams
from leaderboard.models import Submission
from tests.support import builders
from tests.support.builders import drain
from tests.support.entries import CUT_SHORT, FIN, GOOD, SWH, from_zero
from tests.support.xmind import LANGUAGES, ZERO_SHOT


@pytest.fixture(autouse=True)
def _logged_in(client, participant):
    client.force_login(participant)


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


def test_edit_download_and_withdraw(client, ranking, participant):
    details = {"declarations": {"few_shot_share": 20}, "paper_url": "https://example.org/p"}
    submission = builders.submit(participant, ranking, {f'"<a>/{SWH}': GOOD}, details=details)
    page = f"/my/submissions/{submission.pk}/"
    assert 'value="20"' in client.get(f"{page}edit/").text
    client.post(f"{page}edit/", {"name": "Renamed", "visibility": "private"})
    file = client.get(f"{page}files/{submission.uploads.get().pk}/")
    assert (file.getvalue(), file["Content-Disposition"]) == (
        GOOD,
        'attachment; filename="seed1.txt"',
    )
    client.post(f"{page}withdraw/")
    submission.refresh_from_db()
    assert (submission.name, submission.paper_url, submission.declarations) == ("Renamed", "", {})
    assert submission.visibility == "private"
    assert "withdrawn" in client.get("/my/submissions/").text


def test_a_final_is_chosen_on_the_teams_page(client, participant):
    gold = builders.RANKING.gold()
    benchmark = builders.load_gold("xmind", gold, private_share=0.5)
    page = f"/my/submissions/{builders.submit(participant, benchmark, {SWH: GOOD}).pk}/"
    assert "Choose as final" in client.get(page).text
    assert (
        "Do not use as final" in client.post(f"{page}final/", {"final": "true"}, follow=True).text
    )
    assert client.post(f"/api/v1{page[3:]}final/", {"final": False}).json()["final"] is False
    assert "no part in the final ranking" not in client.get(page).text
    benchmark.submissions.update(visibility="private")
    assert "no part in the final ranking" in client.get(page).text
    benchmark.submissions.update(visibility="public", sanction="disqualified")
    assert "Choose as final" not in client.get(page).text


def test_each_test_set_has_its_own_sample(client, ranking):
    other = builders.GeneratedTestSet("ranking", 30, seed=1)
    builders.load_gold("xmind", other.gold(), languages=["fin"])
    assert client.get("/submit/xmind/").text.count("Download the sample") == 2
    samples = [client.get("/submit/xmind/sample/", {"language": code}) for code in ("swh", "fin")]
    assert [sample.getvalue().count(b"\n") for sample in samples] == [150, 30]


def test_pages_take_as_many_queries_for_many_runs_as_for_one(client, ranking, participant):
    def queries(languages):
        submission = builders.upload(participant, ranking, builders.grid(1, languages=languages))
        with CaptureQueriesContext(connection) as captured:
            client.get(f"/my/submissions/{submission.pk}/")
            client.get("/my/submissions/")
        return len(captured)

    assert queries(["swh"]) == queries(LANGUAGES)


def test_the_results_say_so_where_a_new_test_set_drops_some_runs(client, ranking, participant):
    page = builders.submit(participant, ranking, {SWH: GOOD, FIN: GOOD}).get_absolute_url()
    assert "do not fit today's" not in client.get(page).text
    gold = builders.GeneratedTestSet("ranking", 30, seed=1).gold()
    builders.load_gold("xmind", gold, languages=["fin"])
    assert "do not fit today's" in client.get(page).text
    tables = (f"/benchmarks/xmind/{ZERO_SHOT}/{code}/" for code in ("fin", "tur"))
    assert ["The test set has changed" in client.get(x).text for x in tables] == [True, False]


def test_an_entry_that_a_new_test_set_drops_is_called_so_everywhere(client, ranking, participant):
    free, charged = (
        f"/my/submissions/{builders.submit(participant, ranking, {SWH: data}).pk}/"
        for data in (CUT_SHORT, GOOD)
    )
    builders.load_gold("xmind", builders.GeneratedTestSet("ranking", 30, seed=1).gold())
    assert "cost no quota" in client.get(free).text
    assert "cost no quota" not in client.get(charged).text
    assert "scored on an earlier version" in client.get(charged).text
    assert "No longer ranked" in client.get(charged.removeprefix("/my")).text
    listed = client.get("/api/v1/submissions/").json()["results"]
    assert [(each["status"], each["counts"]) for each in listed] == [
        ("rejected", {"rejected": 1})
    ] * 2
    answers = (client.get(f"/api/v1{page.removeprefix('/my')}").json() for page in (free, charged))
    said = (how_to_mend(each, [], {}, set()) for each in answers)
    assert ["with --add-to" in each for each in said] == [True, False]


def test_a_checks_warnings_are_counted_above_the_button_that_enters_it(
    client, ranking, participant
):
    client.force_login(participant)
    files = {"swh_zs_mono.txt": builders.RANKING.predictions(1)}
    for read_as, warned in (("scores", True), ("ranks", False)):
        check = builders.submit(
            participant, ranking, files, check_only=True, fields={"read_as": read_as}
        )
        page = client.get(f"/my/submissions/{check.pk}/").text
        assert ("1 warning to read first" in page.partition("Enter 1 valid file")[0]) == warned


def test_the_sample_gets_no_hint_about_scoring_at_chance(client, ranking, participant):
    sample = client.get("/submit/xmind/sample/").getvalue()
    for data, hinted in ((sample, False), (sample + b"\n", True)):
        entry = builders.submit(participant, ranking, {SWH: data})
        assert ("above chance" in client.get(f"/my/submissions/{entry.pk}/").text) == hinted


def test_a_login_for_a_file_leads_to_the_page_that_offers_it(client, ranking, participant):
    entry = f"/my/submissions/{builders.upload(participant, ranking, {SWH: GOOD}).pk}/"
    client.logout()
    for page, file in [
        ("/submit/xmind/", "sample/"),
        (entry, "files/1/"),
        ("/packs/xmind/", "1/download/"),
    ]:
        assert client.get(page + file).url == f"/accounts/login/?next={page}"


def test_an_answer_is_for_the_ticked_files_alone(client, ranking, participant):
    submission = builders.submit(participant, ranking, dict.fromkeys([SWH, FIN], from_zero(GOOD)))
    address, ticked = f"/my/submissions/{submission.pk}/", f"{ZERO_SHOT}/fin/1"
    assert f'name="cell" value="{ticked}" checked' in client.get(address).text
    assert "Tick the files" in client.post(f"{address}answer/", {"as": "ranks"}, follow=True).text
    client.post(f"{address}answer/", {"as": "ranks", "cell": ticked})
    drain()
    statuses = dict(submission.runs.values_list("track__language", "status"))
    assert statuses == {"fin": "scored", "swh": "rejected"}
    assert client.get(address).text.count("read as <b>ranks</b>") == 1


def test_a_file_to_mend_is_listed_before_those_that_ask(client, ranking, participant):
    submission = builders.submit(participant, ranking, {SWH: from_zero(GOOD), FIN: CUT_SHORT})
    refused = client.get(f"/my/submissions/{submission.pk}/").context["refused"]
    assert [run.language for run in refused] == ["fin", "swh"]


def test_a_member_who_entered_with_another_team_is_told_so_in_place_of_the_forms(
    client, ranking, participant, rival
):
    builders.submit(participant, ranking, {SWH: GOOD})
    lab = teams.create(by=rival, name="Lab")
    lab.members.add(participant)
    submission = builders.submit(rival, ranking, {SWH: from_zero(GOOD)}, team=lab)

    def offered():
        page = client.get(f"/my/submissions/{submission.pk}/").text
        return [text in page for text in ("needs an answer", "Add files", "with one only")]

    assert offered() == [False, False, True]
    client.force_login(rival)
    assert offered() == [True, True, False]


@pytest.mark.parametrize(("is_check", "read_as"), [(True, "order"), (False, "ranks")])
def test_an_answer_can_be_corrected_until_it_is_scored(
    client, ranking, participant, is_check, read_as
):
    entry = builders.submit(participant, ranking, {SWH: from_zero(GOOD)}, check_only=is_check)
    address = f"/my/submissions/{entry.pk}/"
    for answer in ("ranks", "order"):
        client.post(f"{address}answer/", {"as": answer, "cell": f"{ZERO_SHOT}/swh/1"})
        drain()
    assert ("Change how files are read" in client.get(address).text) == is_check
    again = builders.delivery({"swh_zs_mono.txt": from_zero(GOOD)})
    uploads.add_files(by=participant, submission=entry, delivery=again)
    drain()
    run = entry.runs.get()
    assert (run.read_as, run.status) == (read_as, "valid" if is_check else "scored")


def test_a_check_shows_the_reading_that_it_found_and_takes_another(client, ranking, participant):
    check = builders.submit(participant, ranking, {SWH: GOOD}, check_only=True)
    address = f"/my/submissions/{check.pk}/"
    assert "now ranks" in client.get(address).text
    client.post(f"{address}answer/", {"as": "order", "cell": f"{ZERO_SHOT}/swh/1"})
    drain()
    assert "read as <b>order</b>" in client.get(address).text


def test_a_correction_keeps_the_warnings_about_the_path_alone(client, ranking, participant):
    tied = re.sub(rb"(?<=[\[,])2\b", b"1", GOOD)
    fields = {"read_as": "ranks", "language": "fin"}
    check = builders.submit(participant, ranking, {SWH: tied}, check_only=True, fields=fields)
    assert "ranks have ties" in check.runs.get().warnings[1]
    answer = {"as": "scores", "cell": f"{ZERO_SHOT}/swh/1"}
    client.post(f"/my/submissions/{check.pk}/answer/", answer)
    drain()
    path, ties = check.runs.get().warnings
    assert ("taken over fin" in path, "scores have ties" in ties) == (True, True)


def test_a_file_that_its_answer_does_not_fit_asks_again(client, ranking, participant):
    entry = builders.submit(participant, ranking, {SWH: re.sub(rb"(?<=[\[,])(\d+)", rb"-\1", GOOD)})
    address = f"/my/submissions/{entry.pk}/"
    for answer, asks in [("order", True), ("scores", False)]:
        client.post(f"{address}answer/", {"as": answer, "cell": f"{ZERO_SHOT}/swh/1"})
        drain()
        assert ("needs an answer" in client.get(address).text) == asks
    assert entry.runs.get().status == "scored"


def test_a_file_that_was_not_taken_is_told_how_to_come_again(client, ranking, participant):
    entry = builders.submit(participant, ranking, {SWH: GOOD, "zs_mono/swahilli/4.txt": GOOD})
    assert (
        "only lacks a language, setting or seed" in client.get(f"/my/submissions/{entry.pk}/").text
    )


def test_a_correction_does_not_pick_one_of_two_files_for_a_cell(client, ranking, participant):
    files = {SWH: GOOD, "swh_zs_mono.txt": from_zero(GOOD)}
    check = builders.submit(
        participant, ranking, files, check_only=True, fields={"read_as": "ranks"}
    )
    answer = {"as": "order", "cell": f"{ZERO_SHOT}/swh/1"}
    client.post(f"/my/submissions/{check.pk}/answer/", answer)
    assert check.runs.get().status == "rejected"


def test_a_check_names_the_submission_that_it_would_stand_beside(client, ranking, participant):
    check = builders.submit(participant, ranking, {SWH: GOOD}, name="ours", check_only=True)
    page = f"/my/submissions/{check.pk}/"
    assert "starts another beside it" not in client.get(page).text
    entry = builders.submit(participant, ranking, {FIN: GOOD}, name="Ours")
    assert f"/my/submissions/{entry.pk}/#add" in client.get(page).text


def test_a_track_without_gold_is_not_counted_as_missing(client, db, participant):
    benchmark = builders.load_gold("xmind", builders.RANKING.gold(), languages=["swh"])
    entry = builders.submit(participant, benchmark, {SWH: GOOD})
    client.force_login(participant)
    page = client.get(f"/my/submissions/{entry.pk}/").text
    assert "; 11 missing from a full entry" in page
    assert page.count(">No test set<") == 53


def test_the_results_lead_a_team_to_its_finals(client, contest, participant):
    files = {"pairs.csv": builders.SIMILARITY.predictions(1)}
    address = builders.submit(participant, contest, files).get_absolute_url()
    assert "chooses its finals" in client.get(address).text
    client.logout()
    assert "chooses its finals" not in client.get(address).text


def test_files_that_were_not_taken_can_be_dismissed(client, ranking, participant):
    entry = builders.submit(participant, ranking, {SWH: GOOD, "stray.txt": GOOD, "a.log": b"Done"})
    client.force_login(participant)
    dismiss = reverse("dismiss-not-taken", args=[entry.pk])
    before, after = client.get(f"/my/submissions/{entry.pk}/"), client.post(dismiss, follow=True)
    assert dismiss in before.text
    assert ["stray.txt" in page.text for page in (before, after)] == [True, False]
    assert "a.log was passed over" in after.text


def test_a_newcomers_form_starts_anonymous_beside_a_teammates(client, ranking, participant, rival):
    entry = builders.submit(participant, ranking, {SWH: GOOD}, details={"visibility": "anonymous"})
    client.force_login(rival)

    def offered():
        return client.get("/submit/xmind/").context["form"]["visibility"].value()

    assert offered() == "public"
    entry.team.members.add(rival)
    assert offered() == "anonymous"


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


def test_the_grid_starts_with_a_setting_that_has_runs(client, ranking, participant):
    entry = builders.submit(participant, ranking, {"fs_bi/swh/seed1.txt": GOOD})
    client.force_login(participant)
    page = client.get(f"/my/submissions/{entry.pk}/").text.partition('class="entry-grid"')[2]
    assert page.index("Few-shot, bilingual") < page.index("Zero-shot, monolingual")
    assert page.index("seed scored") < page.index("seed missing")
