"""Final submissions, and the reveal of the final ranking."""

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from leaderboard.demo.generated import GeneratedTestSet
from leaderboard.domain.entries import submissions
from leaderboard.domain.gold import switching
from leaderboard.domain.organising import finals, moderation, moves, schedule
from leaderboard.domain.people import roles
from leaderboard.models import Job, Score, Standing, Submission
from scoring.errors import Refusal
from tests.support.builders import RANKING, drain, grid, load_gold, read_gold, submit, upload
from tests.support.organising import (
    PAIRS,
    REVERSED,
    close,
    in_the_middle_of,
    logged,
    pairs_file,
    ranked,
    rows,
    submit_pairs,
)
from tests.support.xmind import LANGUAGES


@pytest.fixture(autouse=True)
def _no_wait(monkeypatch):
    monkeypatch.setattr(finals, "REVEAL_WAIT", timedelta(hours=1))


def reveal(benchmark, by=None):
    close(benchmark)
    finals.reveal(by=by, benchmark=benchmark)
    drain()
    benchmark.refresh_from_db()


def test_a_switch_shows_no_final_rank_before_the_reveal(contest, participant, organiser):
    finals.choose(by=participant, submission=submit_pairs(participant, contest, "A", 1), final=True)
    asked = {"by": organiser, "test_set": contest.test_sets.get(), "table": ("default", "heb")}
    assert [len(moves.of_switch(**asked, private=private)) for private in (False, True)] == [1, 0]


def test_a_team_has_as_many_finals_as_the_definition_says(contest, participant, rival):
    first, second = (submit_pairs(participant, contest, name, 1) for name in ("First", "Second"))
    finals.choose(by=participant, submission=first, final=True)
    finals.choose(by=participant, submission=first, final=True)
    with pytest.raises(Refusal, match=r"1 final submission .* chosen First"):
        finals.choose(by=participant, submission=second, final=True)
    with pytest.raises(PermissionDenied):
        finals.choose(by=rival, submission=first, final=False)
    finals.choose(by=participant, submission=first, final=False)
    finals.choose(by=participant, submission=second, final=True)
    assert list(finals.chosen(first.team, contest)) == [second]


def test_only_what_stands_in_the_tables_can_be_final(contest, participant):
    unlisted = [
        submit_pairs(participant, contest, "Private", 1, details={"visibility": "private"}),
        submit_pairs(participant, contest, "Check", 1, check_only=True),
        submit(participant, contest, {"scores.csv": b"not predictions"}),
    ]
    for submission in unlisted:
        with pytest.raises(Refusal, match="stands in the tables"):
            finals.choose(by=participant, submission=submission, final=True)


def test_without_a_private_share_there_are_no_finals(similarity, participant):
    assert not finals.takes_finals(similarity)
    with pytest.raises(Refusal, match="no final ranking"):
        finals.choose(
            by=participant, submission=submit_pairs(participant, similarity, "A", 1), final=True
        )
    with pytest.raises(Refusal, match="nothing to reveal"):
        reveal(similarity)


def test_the_reveal_ranks_choices_defaults_and_baselines(contest, participant, rival, organiser):
    submit_pairs(participant, contest, "Passed over", 9)
    finals.choose(
        by=participant, submission=submit_pairs(participant, contest, "Chosen", 1), final=True
    )
    withdrawn = submit_pairs(rival, contest, "Withdrawn", 8)
    finals.choose(by=rival, submission=withdrawn, final=True)
    submissions.withdraw(by=rival, submission=withdrawn)
    submit_pairs(rival, contest, "Best", 3)
    submit_pairs(rival, contest, "Latest", 0.5)
    baseline = submit_pairs(rival, contest, "Baseline", -1)
    moderation.mark(by=organiser, submission=baseline, baseline=True, verified=False)
    foreseen = moves.of_reveal(by=organiser, benchmark=contest, table=("default", "heb"))
    assert logged("preview final ranking") == [("organiser", "heb")]
    assert not Standing.objects.filter(table__private=True).exists()

    reveal(contest, organiser)
    final = rows(contest, private=True)
    assert [(row.name, row.move) for row in final] == [("Best", 1), ("Chosen", 1), ("Baseline", 2)]
    assert [(m.climb, m.after.score) for m in foreseen] == [
        (row.move, row.metrics["krc"].mean) for row in final
    ]
    private = Score.objects.get(private=True, run__submission__name="Best").metrics["krc"]
    assert final[0].metrics["krc"].mean == round(private, 4) != ranked(contest)["Best"]
    assert logged("reveal") == [("organiser", "3 final submissions")]


@pytest.mark.parametrize("fate", ["rejected", "private", "hidden"])
def test_a_choice_that_stands_in_no_table_is_replaced(contest, participant, organiser, fate):
    submit_pairs(participant, contest, "Reserve", 1)
    files = {"scores.csv": b"broken"} if fate == "rejected" else pairs_file(3)
    choice = upload(participant, contest, files, name="Choice")
    finals.choose(by=participant, submission=choice, final=True)
    if fate == "private":
        submissions.change(choice, visibility="private")
    if fate == "hidden":
        moderation.sanction(by=organiser, submission=choice, kind="hidden", reason="A doubt")
    drain()
    reveal(contest)
    assert list(ranked(contest, private=True)) == ["Reserve"]
    assert Submission.objects.get(final=True).name == "Reserve"


def test_a_team_that_is_not_in_the_picking_table_enters_with_its_latest(db, participant):
    benchmark = load_gold("xmind", RANKING.gold(), private_share=0.5)
    for system in range(3):
        submit(participant, benchmark, grid(3 - system, system=system), name=f"No. {system}")
    assert [each.name for each in finals.pick(benchmark)] == ["No. 2", "No. 1"]


def test_the_reveal_waits_for_the_deadline_and_for_staged_gold(contest):
    with pytest.raises(Refusal, match="has not closed yet"):
        finals.reveal(by=None, benchmark=contest)
    switching.stage(by=None, test_set=read_gold(PAIRS, REVERSED.gold()), switch_when_ready=False)
    with pytest.raises(Refusal, match="awaits a switch"):
        reveal(contest)


@pytest.mark.parametrize("moment", ["before the plan", "after the plan"])
def test_an_upload_that_arrived_in_time_is_waited_for(contest, participant, moment):
    submit_pairs(participant, contest, "Early", 1)
    close(contest)
    finals.reveal(by=None, benchmark=contest)

    def arrive():
        in_time = {"arrived_at": contest.closes_at}
        upload(participant, contest, pairs_file(4), name="Last second", fields=in_time)

    if moment == "before the plan":
        arrive()
    with in_the_middle_of("reveal"):
        if moment == "after the plan":
            arrive()
    drain()
    contest.refresh_from_db()
    assert contest.revealed_at is None
    assert not Submission.objects.filter(final=True).exists()

    Job.objects.update(due_at=contest.closes_at)
    drain()
    assert list(ranked(contest, private=True)) == ["Last second"]


def test_nothing_can_be_chosen_uploaded_or_reopened_afterwards(contest, participant):
    entry = submit_pairs(participant, contest, "Entry", 1)
    reveal(contest)
    with pytest.raises(Refusal, match="is over"):
        finals.choose(by=participant, submission=entry, final=False)
    with pytest.raises(Refusal, match="is over"):
        upload(participant, contest, pairs_file(4), fields={"arrived_at": contest.closes_at})
    with pytest.raises(Refusal, match="dates cannot change"):
        schedule.set_window(by=None, benchmark=contest, opens_at=None, closes_at=None)
    with pytest.raises(Refusal, match="has been revealed"):
        finals.reveal(by=None, benchmark=contest)


def test_a_later_correction_or_sanction_reaches_the_private_ranking(
    contest, participant, rival, organiser
):
    cheat = submit_pairs(participant, contest, "Cheat", 3)
    submit_pairs(rival, contest, "Honest", 1)
    reveal(contest)
    before = ranked(contest, private=True)
    moderation.sanction(by=organiser, submission=cheat, kind="disqualified", reason="Test labels")
    load_gold(PAIRS, REVERSED.gold())
    assert ranked(contest, private=True) == {"Honest": -before["Honest"]}


def test_flagged_entries_are_named_before_the_reveal(console, contest, participant, rival):
    address = f"/console/benchmarks/{PAIRS}/competition/"
    submit(participant, contest, pairs_file(1), name="Original")
    assert "Original" not in console.get(address).text
    submit(rival, contest, pairs_file(1), name="Copy")
    assert "Original" in console.get(address).text.partition("wait for your judgement")[2]


def test_a_hidden_entry_is_named_before_the_reveal_and_said_to_stay_out_after(
    console, contest, participant, organiser
):
    entry = submit_pairs(participant, contest, "Doubtful", 1)
    moderation.sanction(by=organiser, submission=entry, kind="hidden", reason="Looking into it")
    page = console.get(f"/console/benchmarks/{PAIRS}/competition/").text
    assert "Doubtful" in page.partition("Decide on these first")[2]
    reveal(contest)
    restored = console.post(f"/console/submissions/{entry.pk}/", {"action": "restore"}, follow=True)
    drain()
    assert "stays out of the final ranking" in restored.text
    assert (list(ranked(contest)), ranked(contest, private=True)) == (["Doubtful"], {})


def test_a_team_with_only_private_entries_is_named_before_the_reveal(
    console, contest, participant, rival
):
    for user in (participant, rival):
        submit_pairs(user, contest, "Quiet", 1, details={"visibility": "private"})
    submit_pairs(rival, contest, "Loud", 2)
    page = console.get(reverse("console-competition", args=[PAIRS])).text
    named = page.partition("leave them out for good")[2].partition("</p>")[0]
    assert ("participant" in named, "rival" in named) == (True, False)


def test_a_baseline_that_is_marked_after_the_reveal_is_said_to_stay_out(
    console, contest, participant
):
    worse, _ = (submit_pairs(participant, contest, "Entry", skill) for skill in (1, 9))
    reveal(contest)
    marks = {"action": "mark", "baseline": "on"}
    page = console.post(reverse("console-submission", args=[worse.pk]), marks, follow=True)
    assert "stays out of the final ranking" in page.text


def test_the_console_opens_only_final_tables_that_have_a_private_share(console):
    load_gold("xmind", RANKING.gold())
    benchmark = load_gold("xmind", RANKING.gold(), languages=["fin"], private_share=0.5)
    address = reverse("console-competition", args=["xmind"])
    assert console.get(address, {"table": ""}).context["picker"].key[1] == "fin"
    reveal(benchmark)
    assert '/fin/?share=private">See the final ranking' in console.get(address).text


def test_entries_that_a_correction_unranked_are_named_before_the_reveal(
    console, contest, participant
):
    submit_pairs(participant, contest, "Outdated", 1)
    address = reverse("console-competition", args=[PAIRS])
    assert "notice warning" not in console.get(address).text
    load_gold(PAIRS, GeneratedTestSet("similarity", 90).gold())
    page = console.get(address).text
    assert "Outdated" in page.partition("do not fit the live gold")[2].partition("</p>")[0]
    assert "No entry stands in the table" in page


def test_a_final_that_keeps_its_team_out_of_the_main_table_is_named(client, console, participant):
    board = load_gold("xmind", RANKING.gold(), private_share=0.5)
    partial = submit(participant, board, grid(0.5), name="Partial")
    finals.choose(by=participant, submission=partial, final=True)
    assert not finals.too_narrow(board), "the team has no better choice"
    whole = submit(participant, board, grid(0.5, languages=LANGUAGES), name="Whole")
    page = console.get(reverse("console-competition", args=["xmind"])).text
    assert "Partial" in page.partition("These finals do not stand in")[2].partition("</p>")[0]
    client.force_login(participant)
    own = reverse("my-submission", args=[partial.pk])
    assert "Zero-shot, monolingual · All 14 languages</bdi>, so your team" in client.get(own).text

    finals.choose(by=participant, submission=partial, final=False)
    finals.choose(by=participant, submission=whole, final=True)
    assert not finals.too_narrow(board)


def test_a_final_ranking_that_new_gold_has_emptied_says_why(console, contest, participant):
    submit_pairs(participant, contest, "Finalist", 1)
    reveal(contest)
    load_gold(PAIRS, GeneratedTestSet("similarity", 90).gold())
    public = console.get(f"/benchmarks/{PAIRS}/default/heb/?share=private").text
    assert "The test set has changed" in public
    tab = console.get(reverse("console-competition", args=[PAIRS])).text
    assert "Finalist" in tab.partition("final ones too")[2].partition("</p>")[0]


def test_a_suspended_accounts_entry_is_named_before_the_reveal(
    console, contest, participant, owner
):
    submit_pairs(participant, contest, "Spam", 1)
    address = reverse("console-competition", args=[PAIRS])
    assert "Spam" not in console.get(address).text
    roles.suspend(by=owner, user=participant, reason="spam")
    assert "Spam" in console.get(address).text.partition("Suspended accounts sent")[2]
