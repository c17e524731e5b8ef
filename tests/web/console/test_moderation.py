"""What organisers do about submissions, quota and failed jobs, and the log of it."""

import re

import pytest
from django.core.files.base import ContentFile
from django.db.models import Value
from django.db.models.functions import Replace
from django.urls import reverse

from leaderboard.domain import readiness
from leaderboard.domain.entries import quotas, reports
from leaderboard.domain.gold import test_sets
from leaderboard.domain.organising import moderation
from leaderboard.models import Benchmark, Flag, Job, LogEntry, TestSet
from tests.support.builders import SIMILARITY, drain, load_gold, submit, upload
from tests.support.organising import (
    PAIRS,
    REVERSED,
    fail,
    hours_from_now,
    logged,
    pairs_file,
    ranked,
    rows,
    submit_pairs,
)


@pytest.fixture
def entry(similarity, participant):
    return submit_pairs(participant, similarity, "Entry", 1)


def moderate(console, submission, action, **fields):
    address = reverse("console-submission", args=[submission.pk])
    return console.post(address, {"action": action} | fields, follow=True).text


def left(submission):
    allowance = quotas.allowance(submission.team, submission.benchmark)
    return allowance.submissions_left, allowance.runs_left


@pytest.mark.parametrize(("kind", "action"), [("hidden", "hide"), ("disqualified", "disqualify")])
def test_a_sanction_takes_a_reason_and_can_be_undone(console, entry, kind, action):
    assert "required" in moderate(console, entry, "sanction", kind=kind, reason="  ")
    assert list(ranked(entry.benchmark)) == ["Entry"]

    moderate(console, entry, "sanction", kind=kind, reason="Trained on the test set")
    entry.refresh_from_db()
    assert ranked(entry.benchmark) == {}
    assert reports.report(entry, insider=True).sanction_reason == "Trained on the test set"
    assert "Trained on the test set" in console.get(entry.get_absolute_url()).text
    page = console.get(reverse("console-submission", args=[entry.pk])).text
    assert ("Take it off" in page, "Disqualify it instead" in page) == (False, kind == "hidden")
    assert logged(action) == [("organiser", "Entry, by participant: Trained on the test set")]

    moderate(console, entry, "restore")
    assert list(ranked(entry.benchmark)) == ["Entry"]
    assert len(logged("restore")) == 1


def test_marks_show_in_the_table_and_each_change_is_logged(console, entry):
    moderate(console, entry, "mark", baseline="on", verified="on")
    moderate(console, entry, "mark", verified="on")
    [row] = rows(entry.benchmark)
    assert (row.baseline, row.verified) == (False, True)
    actions = LogEntry.objects.filter(actor="organiser").values_list("action", flat=True)
    assert list(actions) == ["unmark baseline", "mark verified", "mark baseline"]


def test_a_submission_is_refunded_once(console, entry):
    assert left(entry) == (4, 599)
    moderate(console, entry, "refund")
    assert "refunded already" in moderate(console, entry, "refund")
    assert left(entry) == (5, 600)
    assert len(logged("refund quota")) == 1


def test_a_grant_adds_to_todays_quota(console, entry):
    address = reverse("console-team", args=[PAIRS, entry.team_id])
    console.post(address, {"action": "grant", "submissions": 2, "runs": 10})
    for count in (0, 10**30):
        refused = console.post(address, {"action": "grant", "submissions": count, "runs": 0})
        assert "Grant at least one" in refused.text
    assert left(entry) == (6, 609)
    assert logged("grant quota") == [("organiser", "participant: 2 submissions and 10 runs")]


def test_a_teams_history_has_this_benchmarks_grants_and_suspensions(console, entry, owner, ranking):
    address = reverse("console-team", args=[PAIRS, entry.team_id])
    moderation.grant_quota(by=owner, benchmark=ranking, team=entry.team, submissions=7, runs=7)
    console.post(address, {"action": "grant", "submissions": 2, "runs": 10})
    console.post(address, {"action": "suspend", "user": "participant", "reason": "Spam"})
    assert re.findall(r"<b>([\w ]+)</b>, by .*?\(<bdi>(.*?)<", console.get(address).text) == [
        ("Suspend account", "participant: Spam"),
        ("Grant quota", "participant: 2 submissions and 10 runs"),
    ]


def test_no_quota_is_offered_after_the_reveal(console, entry):
    pages = [reverse("console-team", args=[PAIRS, entry.team_id])]
    pages += [reverse("console-submission", args=[entry.pk])]
    pages += [reverse("console-teams", args=[PAIRS])]

    def offers():
        text = "".join(console.get(page).text for page in pages)
        return {x in text for x in ('value="grant"', 'value="refund"', "grant it", "left today")}

    assert offers() == {True}
    Benchmark.objects.update(closes_at=hours_from_now(-2), revealed_at=hours_from_now(-1))
    assert offers() == {False}


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_score_on_the_public_share_is_called_so(console, participant, share):
    benchmark = load_gold(PAIRS, SIMILARITY.gold(), private_share=share)
    entry = submit_pairs(participant, benchmark, "Entry", 1)
    page = console.get(reverse("console-submission", args=[entry.pk]))
    assert ("KRC<small>public share" in page.text) == bool(share)


def test_a_score_that_is_too_good_is_flagged_for_organisers_alone(console, entry, rival):
    perfect = SIMILARITY.gold().replace(b"score", b"prediction")
    oracle = submit(rival, entry.benchmark, {"scores.csv": perfect}, name="Oracle")
    listing = console.get(reverse("console-submissions", args=[PAIRS]), {"only": "flagged"})
    assert list(listing.context["page"]) == [oracle]
    assert list(ranked(entry.benchmark)) == ["Oracle", "Entry"]

    team_page = reverse("console-team", args=[PAIRS, oracle.team_id])
    assert ">Flagged<" in console.get(team_page).text

    moderate(console, oracle, "dismiss-too-good")
    assert not moderation.flagged(entry.benchmark).exists()
    assert ">Flagged<" not in console.get(team_page).text
    assert len(logged("dismiss flag")) == 1


def test_a_flag_names_another_run_that_bears_it_out_now(console, similarity, rival):
    golds = {"seed1.csv": SIMILARITY.gold(), "seed2.csv": REVERSED.gold()}
    files = {name: gold.replace(b"score", b"prediction") for name, gold in golds.items()}
    address = reverse("console-submission", args=[submit(rival, similarity, files).pk])
    assert "On the live test set" not in console.get(address).text
    load_gold(PAIRS, SIMILARITY.gold() + b"\n")
    assert "On the live test set, its run heb, seed 1 is suspiciously" in console.get(address).text
    load_gold(PAIRS, REVERSED.gold())
    assert "On the live test set, its run heb, seed 2 is suspiciously" in console.get(address).text


def test_a_flag_says_when_the_live_test_set_does_not_bear_it_out(console, similarity, rival):
    perfect = SIMILARITY.gold().replace(b"score", b"prediction")
    oracle = submit(rival, similarity, {"scores.csv": perfect}, name="Oracle")
    address, remark = reverse("console-submission", args=[oracle.pk]), "no such score on the live"
    assert remark not in console.get(address).text
    load_gold(PAIRS, REVERSED.gold())
    assert remark in console.get(address).text


def test_a_flag_speaks_of_no_change_while_the_run_that_it_names_passes(console, similarity, rival):
    perfect = SIMILARITY.gold().replace(b"score", b"prediction")
    oracle = submit(rival, similarity, {"seed1.csv": perfect, "seed2.csv": perfect})
    Flag.objects.update(detail=Replace("detail", Value("seed 1"), Value("seed 2")))
    page = console.get(reverse("console-submission", args=[oracle.pk])).text
    assert ("Its run heb, seed 2 scored" in page, "On the live test set" in page) == (True, False)


def test_the_same_predictions_are_flagged_across_teams_however_saved(
    similarity, participant, rival
):
    header, *lines = SIMILARITY.predictions(1).splitlines()
    for name in ("Original", "Again"):
        submit(participant, similarity, pairs_file(1), name=name)
    assert not Flag.objects.exists()
    submit(rival, similarity, {"x.csv": b"\r\n".join([header, *reversed(lines)])}, name="Copy")
    flagged = Flag.objects.filter(kind="identical").values_list("submission__team__name", flat=True)
    assert set(flagged) == {"participant", "rival"}
    assert "whose file arrived earlier" in Flag.objects.get(submission__name="Copy").detail


def test_teams_that_try_the_sample_file_are_not_flagged(client, similarity, participant, rival):
    client.force_login(participant)
    sample = b"".join(client.get(reverse("sample", args=[PAIRS])).streaming_content)
    for user in (participant, rival):
        submit(user, similarity, {"sample.csv": sample}, name=user.username)
    assert len(ranked(similarity)) == 2
    assert not Flag.objects.exists()


def test_a_failed_run_is_requeued_and_then_ranked(console, similarity, participant):
    upload(participant, similarity, pairs_file(1), name="Unlucky")
    fail(Job.objects.all())
    drain()
    address = reverse("console-queue", args=[PAIRS])
    assert "It crashed." in console.get(address).text
    console.post(address, {"action": "requeue"})
    drain()
    assert list(ranked(similarity)) == ["Unlucky"]
    assert logged("requeue") == [("organiser", "1 score")]
    assert "Nothing is waiting" in console.get(address).text


@pytest.mark.parametrize("address", ["/console/", f"/console/benchmarks/{PAIRS}/queue/"])
def test_the_console_says_why_jobs_wait(console, similarity, participant, monkeypatch, address):
    upload(participant, similarity, pairs_file(1))
    Job.objects.update(due_at=hours_from_now(-1))
    assert "no worker is running" in console.get(address).text
    readiness.record_heartbeat("worker")
    assert "Jobs are waiting" not in console.get(address).text
    monkeypatch.setattr(readiness, "wake_worker", lambda: False)
    assert "the broker (Redis)" in console.get(address).text


def test_other_kinds_of_job_are_requeued_too(console, entry, participant):
    benchmark, address = entry.benchmark, reverse("console-queue", args=[PAIRS])
    upload(participant, benchmark, pairs_file(3), name="Unranked")
    drain(Job.objects.filter(kind="score"))
    file, tracks = ContentFile(REVERSED.gold()), test_sets.choose_tracks(benchmark)
    draft = test_sets.add(by=None, benchmark=benchmark, file=file, file_name="g", tracks=tracks)
    fail(Job.objects.all())
    refresh = Job.objects.get(kind="refresh")
    refused = console.post(address, {"action": "drop", "job": refresh.pk}, follow=True)
    assert "the tables need it" in refused.text

    console.post(address, {"action": "requeue"})
    drain()
    assert list(ranked(benchmark)) == ["Unranked", "Entry"]
    assert TestSet.objects.get(pk=draft.pk).status == "ready"


@pytest.mark.parametrize(
    "change",
    [
        lambda entry: entry.save(),
        lambda entry: entry.delete(),
        lambda entry: LogEntry.objects.update(actor="nobody"),
        lambda entry: entry.benchmark.log.all().delete(),
    ],
)
def test_the_log_is_append_only(similarity, change):
    with pytest.raises(TypeError, match="append-only"):
        change(LogEntry.objects.first())


def test_the_log_is_searched_within_one_benchmark(console, similarity, classification):
    page = console.get(reverse("console-log", args=[PAIRS]), {"q": "gold switch"}).context["page"]
    assert [(entry.benchmark, entry.action) for entry in page] == [(similarity, "switch gold")]
