"""What a team sees of its submission, and may do to it."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from leaderboard.cli.client.advice import how_to_mend
from leaderboard.domain.entries import uploads
from leaderboard.domain.people import teams
from tests.support import builders
from tests.support.entries import CUT_SHORT, FIN, GOOD, SWH, from_zero
from tests.support.xmind import LANGUAGES, ZERO_SHOT

pytestmark = pytest.mark.usefixtures("logged_in")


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


def test_a_file_that_was_not_taken_is_told_how_to_come_again(client, ranking, participant):
    entry = builders.submit(participant, ranking, {SWH: GOOD, "zs_mono/swahilli/4.txt": GOOD})
    assert (
        "only lacks a language, setting or seed" in client.get(f"/my/submissions/{entry.pk}/").text
    )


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
    assert "1 not taken" in client.get("/my/submissions/").text
    dismiss = reverse("dismiss-not-taken", args=[entry.pk])
    before, after = client.get(f"/my/submissions/{entry.pk}/"), client.post(dismiss, follow=True)
    assert dismiss in before.text
    assert ["stray.txt" in page.text for page in (before, after)] == [True, False]
    assert "a.log was passed over" in after.text
    assert "not taken" not in client.get("/my/submissions/").text


def test_the_grid_starts_with_a_setting_that_has_runs(client, ranking, participant):
    entry = builders.submit(participant, ranking, {"fs_bi/swh/seed1.txt": GOOD})
    client.force_login(participant)
    page = client.get(f"/my/submissions/{entry.pk}/").text.partition('class="entry-grid"')[2]
    assert page.index("Few-shot, bilingual") < page.index("Zero-shot, monolingual")
    assert page.index("seed scored") < page.index("seed missing")


def test_a_changed_file_for_a_scored_cell_is_called_changed(client, ranking, participant):
    entry = builders.submit(participant, ranking, {SWH: GOOD})
    files = {SWH: GOOD + b"\n", FIN: GOOD}
    uploads.add_files(by=participant, submission=entry, delivery=builders.delivery(files))
    page = client.get(f"/my/submissions/{entry.pk}/").text
    assert "from this file with other contents" in page
    assert "only lacks a language" not in page


def test_the_address_of_an_entry_without_scores_tells_its_team_why(client, ranking, participant):
    entry = builders.submit(participant, ranking, {SWH: CUT_SHORT})
    assert "Not scored" in client.get(entry.get_absolute_url(), follow=True).text
    client.logout()
    assert "No scores yet" in client.get(entry.get_absolute_url()).text


def test_rivals_for_scored_cells_are_not_told_to_fill_open_ones(client, ranking, participant):
    entry = builders.submit(participant, ranking, {SWH: GOOD})
    files = {SWH: GOOD, SWH.replace("seed1", "val_seed1"): CUT_SHORT, FIN: GOOD}
    uploads.add_files(by=participant, submission=entry, delivery=builders.delivery(files))
    report = client.get(f"/api/v1/submissions/{entry.pk}/").json()
    assert how_to_mend(report, report["errors"], {}, set()).startswith("Those cells are filled")
    assert "open cells" in how_to_mend(report, ["a.txt fits no track"], {}, set())
