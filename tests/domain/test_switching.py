"""Corrected gold: no table mixes two versions, whatever happens during the rescoring."""

import pytest
from django.core import mail

from leaderboard.demo.generated import GeneratedTestSet
from leaderboard.domain.entries import quotas, reports
from leaderboard.domain.gold import preview, switching, test_sets
from leaderboard.domain.organising import failures, moves
from leaderboard.domain.people import teams
from leaderboard.jobs.runner import work_once
from leaderboard.models import Job, Run
from scoring.errors import Refusal
from tests.support.builders import SIMILARITY, drain, grid, load_gold, read_gold, submit, upload
from tests.support.organising import (
    OTHER_CLICKS,
    PAIRS,
    REVERSED,
    fail,
    in_the_middle_of,
    logged,
    pairs_file,
    ranked,
    submit_pairs,
)
from tests.support.xmind import ZERO_SHOT

SHORTER = GeneratedTestSet("similarity", 140)


@pytest.fixture
def board(similarity, participant, rival):
    submit_pairs(participant, similarity, "Strong", 2)
    submit_pairs(rival, similarity, "Weak", 1)
    return similarity


def staged(gold=REVERSED, *, switch=False):
    test_set = read_gold(PAIRS, gold.gold())
    switching.stage(by=None, test_set=test_set, switch_when_ready=switch)
    return test_set


def signs(benchmark):
    """Each entry correlates with the first gold, and so against the reversed one."""
    return {name: "+" if krc > 0 else "-" for name, krc in ranked(benchmark).items()}


def test_no_table_changes_until_the_switch_and_the_way_back_restores_it(board, organiser):
    first, before = test_sets.live(board).get(), ranked(board)
    second = staged()
    drain()
    assert ranked(board) == before
    assert test_sets.stage_of(second) == "rescored"

    switching.switch(by=organiser, test_set=second)
    drain()
    assert list(ranked(board).items()) == [("Weak", -before["Weak"]), ("Strong", -before["Strong"])]
    assert logged("switch gold")[0] == ("organiser", "version 2 is live on 1 track")

    switching.stage(by=organiser, test_set=first, switch_when_ready=True)
    assert not Job.objects.filter(kind=Job.Kind.RESCORE).exists()
    drain()
    assert list(ranked(board).items()) == list(before.items())


def test_rescoring_is_free_and_waits_behind_uploads(board, participant):
    staged()
    upload(participant, board, pairs_file(3, 7))
    assert list(Job.objects.values_list("kind", flat=True)) == ["score", "rescore", "rescore"]
    drain()
    left = quotas.allowance(teams.personal_team(participant), board)
    assert (left.submissions_left, left.runs_left) == (3, 598)


def test_an_upload_during_rescoring_is_on_the_right_version_at_every_step(board, participant):
    staged(switch=True)
    work_once()
    upload(participant, board, pairs_file(3, 7), name="New")
    seen = []
    while work_once():
        seen.append("".join(signs(board).values()))
    assert list(dict.fromkeys(seen)) == ["++", "+++", "---"]


@pytest.mark.parametrize("kinds", [["score"], ["score", "rescore"]])
def test_an_upload_between_plan_and_switch_ends_on_the_new_version(board, participant, kinds):
    staged(switch=True)
    drain(Job.objects.filter(kind="rescore"))
    with in_the_middle_of("switch"):
        late = upload(participant, board, pairs_file(3, 7), name="Late")
        drain(Job.objects.filter(kind__in=[*kinds, "refresh"]))
        assert signs(board) == {"Strong": "+", "Weak": "+"}
    assert reports.report(late, insider=True).status == "scoring"
    while work_once():
        assert set(signs(board).values()) == {"-"}
    assert signs(board)["Late"] == "-"


def test_a_run_that_is_being_scored_at_the_switch_is_scored_again(board, participant):
    staged(switch=True)
    upload(participant, board, pairs_file(3, 7), name="Late")
    with in_the_middle_of("score"):
        drain()
    drain()
    assert signs(board) == {"Strong": "-", "Weak": "-", "Late": "-"}


def test_the_way_back_rescores_what_arrived_since(board, participant):
    first = test_sets.live(board).get()
    load_gold(PAIRS, REVERSED.gold())
    submit_pairs(participant, board, "Since", 3)
    switching.stage(by=None, test_set=first, switch_when_ready=True)
    assert Job.objects.filter(kind="rescore").count() == 1
    drain()
    assert signs(board) == {"Since": "+", "Strong": "+", "Weak": "+"}


def test_runs_are_queued_in_batches_and_the_switch_waits_for_the_last(board, monkeypatch):
    monkeypatch.setattr(switching, "BATCH", 1)
    test_set = staged(switch=True)
    for done, kind in enumerate(["rescore", "rescore", "switch"]):
        assert (Job.objects.get().kind, switching.rescoring_progress(test_set)) == (kind, (done, 2))
        work_once()
    assert signs(board) == {"Strong": "-", "Weak": "-"}


def test_staging_twice_does_the_work_once(board):
    test_set = staged(switch=True)
    switching.stage(by=None, test_set=test_set, switch_when_ready=False)
    assert Job.objects.count() == 2
    drain()
    assert set(signs(board).values()) == {"-"}
    [(_, summary)] = logged("rescore")  # The first gold had no runs
    assert (summary.rpartition(", ")[2], logged("call switch off")) == ("2 runs to rescore", [])
    with pytest.raises(Refusal, match="live on all of its tracks already"):
        switching.stage(by=None, test_set=test_set, switch_when_ready=True)


def test_a_second_correction_warns_that_it_calls_the_first_off(board):
    first, second = staged(), read_gold(PAIRS, SHORTER.gold())

    def warned(test_set):
        return [each for each in preview.cautions(test_set) if "calls it off" in each]

    assert (warned(first), len(warned(second))) == ([], 1)
    assert str(first) in warned(second)[0]
    switching.stage(by=None, test_set=second, switch_when_ready=False)
    assert (len(warned(first)), warned(second)) == (1, [])


@pytest.mark.parametrize("how", ["unstaged", "replaced"])
def test_a_switch_that_is_called_off_while_it_plans_stores_nothing(board, how):
    before, test_set = ranked(board), staged(switch=True)
    drain(Job.objects.filter(kind="rescore"))
    with in_the_middle_of("switch"):
        if how == "unstaged":
            switching.unstage(by=None, test_set=test_set)
        else:
            staged(SHORTER)
    drain()
    test_set.refresh_from_db()
    assert ranked(board) == before
    assert test_sets.stage_of(test_set) == "retired"


def test_runs_that_no_longer_fit_are_listed_and_their_teams_told(board, settings):
    settings.MAIL_IS_CONFIGURED = True
    test_set = staged(SHORTER)
    drain()
    assert [score.run.submission.name for score in switching.misfits(test_set)] == [
        "Strong",
        "Weak",
    ]
    assert mail.outbox == []

    switching.switch(by=None, test_set=test_set)
    drain()
    assert ranked(board) == {}
    told = {message.to[0]: message.body for message in mail.outbox}
    assert set(told) == {"participant@example.org", "rival@example.org"}
    assert "p141" in told["rival@example.org"]
    assert "Strong" not in told["rival@example.org"]

    mail.outbox.clear()
    switching.stage(by=None, test_set=board.test_sets.get(version=1), switch_when_ready=True)
    drain()
    assert ["need not send it again" in each.body for each in mail.outbox] == [True, True]


@pytest.mark.parametrize(("deed", "names"), [("requeue", {"Strong", "Weak"}), ("drop", {"Weak"})])
def test_a_failed_rescoring_holds_the_switch_up(board, organiser, deed, names):
    staged(switch=True)
    fail(Job.objects.filter(submission__name="Strong"))
    drain()
    assert signs(board) == {"Strong": "+", "Weak": "+"}
    if deed == "requeue":
        failures.requeue(by=organiser, benchmark=board, jobs=Job.objects.all())
    else:
        failures.drop(by=organiser, job=Job.objects.get())
    drain()
    assert signs(board) == dict.fromkeys(names, "-")


def test_a_dropped_rescoring_is_the_sites_fault_and_is_tried_again(board, organiser):
    test_set = staged(switch=True)
    fail(Job.objects.filter(submission__name="Strong"))
    drain()
    failures.drop(by=organiser, job=Job.objects.get())
    drain()
    [run] = reports.report(board.submissions.get(name="Strong"), insider=True).runs
    assert ["no fault of yours" in each and "fit" not in each for each in run.errors] == [True]

    for version in (board.test_sets.get(version=1), test_set):
        switching.stage(by=None, test_set=version, switch_when_ready=True)
        drain()
    assert signs(board) == {"Strong": "-", "Weak": "-"}


def test_an_average_moves_with_its_languages_and_as_the_preview_said(
    ranking, participant, organiser
):
    low = ranking.definition.tables[ZERO_SHOT, "low-resource"]
    for system, (name, seeds) in enumerate([("Strong", (1, 2)), ("Weak", (1,))]):
        files = grid(2 - system, languages=low, seeds=seeds, system=system)
        submit(participant, ranking, files, name=name)
    submit(participant, ranking, grid(1, languages=["som"], system=5), name="Partial")
    keys = [(ZERO_SHOT, code) for code in ("low-resource", *low)]

    def tables():
        return [list(ranked(ranking, *key).items()) for key in keys]

    before = tables()
    test_set = read_gold("xmind", OTHER_CLICKS.gold(), languages=low[:4])
    switching.stage(by=None, test_set=test_set, switch_when_ready=False)
    drain()
    assert moves.tables_moved_by(test_set) == keys[:5]
    previewed = [moves.of_switch(by=organiser, test_set=test_set, table=key) for key in keys]
    assert [(m.submission.name, m.climb) for m in previewed[0]] == [("Weak", 1), ("Strong", -1)]
    assert tables() == before

    switching.switch(by=None, test_set=test_set)
    assert work_once()
    assert tables() == [[(m.submission.name, m.after.score) for m in each] for each in previewed]
    assert [new == old for new, old in zip(tables(), before, strict=True)] == [False] * 5 + [True]


def test_a_run_keeps_its_state_through_a_version_that_it_does_not_fit(board):
    first, before = test_sets.live(board).get(), ranked(board)
    load_gold(PAIRS, SHORTER.gold())
    switching.stage(by=None, test_set=first, switch_when_ready=True)
    drain()
    assert ranked(board) == before
    assert set(Run.objects.values_list("status", flat=True)) == {"scored"}


def test_the_preview_has_an_empty_table_that_would_gain_entries(board):
    first = test_sets.live(board).get()
    load_gold(PAIRS, SHORTER.gold())
    switching.stage(by=None, test_set=first, switch_when_ready=False)
    drain()
    assert ranked(board) == {}
    assert moves.tables_moved_by(first) == list(board.definition.tables)


def test_a_correction_keeps_the_private_share_and_its_split(contest, participant):
    submit_pairs(participant, contest, "Strong", 2)
    before = ranked(contest)
    load_gold(PAIRS, SIMILARITY.gold() + b"\n")
    assert test_sets.live(contest).get().private_share == 0.5
    assert ranked(contest) == before
