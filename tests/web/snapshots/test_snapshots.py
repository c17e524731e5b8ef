"""A snapshot never changes, a logged takedown aside."""

import csv
import json
import re
from pathlib import Path

import pytest
from django.test import Client
from django.urls import reverse

from leaderboard.domain.entries import submissions
from leaderboard.domain.entries.submissions import Details
from leaderboard.domain.gold import switching
from leaderboard.domain.organising import benchmarks, finals, moderation
from leaderboard.domain.results import snapshots
from leaderboard.jobs.runner import work_once
from leaderboard.models import Job, Snapshot
from tests.support.builders import drain, load_gold, read_gold, upload
from tests.support.organising import (
    PAIRS,
    REVERSED,
    close,
    in_the_middle_of,
    logged,
    pairs_file,
    submit_pairs,
)
from tests.support.xmind import ZERO_SHOT

FORMATS = ("csv", "json", "latex", "bibtex")


@pytest.fixture
def entries(contest, participant, rival):
    return [
        submit_pairs(participant, contest, "First", 3),
        submit_pairs(rival, contest, "Second", 2, details={"visibility": "anonymous"}),
        submit_pairs(participant, contest, "Third", 1),
        submit_pairs(rival, contest, "Secret", 4, details={"visibility": "private"}),
    ]


def freeze(benchmark):
    drain()  # A reveal that was asked for
    snapshot = snapshots.freeze(by=None, benchmark=benchmark, title="Results")
    drain()
    return snapshot.get_absolute_url()


def everything_at(address):
    page = re.search(r"<main.*</main>", Client().get(address).text, re.DOTALL)[0]
    return [page, *(Client().get(address, {"format": each}).text for each in FORMATS)]


def results(address, **query):
    return json.loads(Client().get(address, {"format": "json"} | query).text)["results"]


def test_it_holds_what_a_visitor_saw_and_no_later_change_alters_it(
    contest, entries, participant, organiser
):
    address = freeze(contest)
    assert results(address) == results(reverse("table", args=[PAIRS, "default", "heb"]))
    assert address in Client().get(contest.get_absolute_url()).text
    before = everything_at(address)
    assert not re.search("Secret|rival", "".join(before))

    submissions.edit(by=participant, submission=entries[0], details=Details(name="Renamed"))
    submissions.withdraw(by=participant, submission=entries[2])
    moderation.sanction(by=organiser, submission=entries[1], kind="hidden", reason="A doubt")
    submit_pairs(participant, contest, "Newer", 5)
    load_gold(PAIRS, REVERSED.gold(), labels="public")
    source = 'metrics = ["mae"]\n' + contest.source.replace("Mevaker allocation", "Other")
    benchmarks.update(by=organiser, benchmark=contest, source=source)
    close(contest)
    finals.reveal(by=None, benchmark=contest)
    drain()
    assert everything_at(address) == before
    assert Client().get(f"{address}default/heb/?share=private").status_code == 404


def test_after_the_reveal_it_leads_with_the_final_ranking(contest, entries):
    close(contest)
    finals.reveal(by=None, benchmark=contest)
    address = freeze(contest)
    assert [(row["name"], row["public_rank"]) for row in results(address)] == [
        ("First", 1),
        ("Second", 2),
    ]
    assert len(results(f"{address}default/heb/")) == 3
    live = f"/benchmarks/{contest.slug}/default/heb/?share=private"
    assert f'<a href="{live}">Today' in Client().get(address).text


def test_tables_that_a_paper_may_cite_together_have_different_keys(contest, entries):
    close(contest)
    finals.reveal(by=None, benchmark=contest)
    places = [freeze(contest), freeze(contest), contest.get_absolute_url()]
    cited = [
        Client().get(f"{place}default/heb/?format=bibtex{share}").text
        for place in places
        for share in ("", "&share=private")
    ]
    assert len({re.match(r"@misc\{(.+),", each)[1] for each in cited}) == 6
    assert ["(Results, frozen on" in each for each in cited] == [True] * 4 + [False] * 2


def test_no_switch_runs_while_it_is_copied(contest, entries):
    snapshot = snapshots.freeze(by=None, benchmark=contest, title="Results")
    with in_the_middle_of("snapshot"):
        assert Client().get(snapshot.get_absolute_url()).status_code == 404
        switching.stage(by=None, test_set=read_gold(PAIRS, REVERSED.gold()), switch_when_ready=True)
        drain()
        assert Job.objects.filter(kind="switch").exists()
    assert work_once()
    assert results(snapshot.get_absolute_url())[0]["name"] == "First"


def test_a_takedown_erases_an_entry_or_everything_and_says_so(console, contest, entries):
    address = freeze(contest)
    form = reverse("console-takedown", args=[Snapshot.objects.get().pk])
    assert "First" in everything_at(address)[0]
    caption = dict(console.get(form).context["form"].fields["entry"].choices)[str(entries[0].pk)]
    assert caption.startswith(f"First, by {entries[0].team}, ")
    assert caption.endswith(f" UTC, id {str(entries[0].pk)[:8]}")
    console.post(form, {"entry": entries[0].pk, "reason": "A legal request", "sure": "on"})
    assert [(row["rank"], row["name"]) for row in results(address)] == [(2, "Second"), (3, "Third")]
    assert "A legal request" in everything_at(address)[0]
    assert "First" not in "".join(everything_at(address))

    console.post(form, {"entry": "whole", "reason": "Frozen by mistake", "sure": "on"})
    gone = Client().get(address, {"format": "csv"})
    assert (gone.status_code, "Frozen by mistake" in gone.text) == (410, True)
    assert address not in Client().get(contest.get_absolute_url()).text
    for action in ("take down entry", "take down snapshot"):
        assert [actor for actor, _ in logged(action)] == ["organiser"]


def test_exports_count_the_entries_that_were_taken_down(contest, entries, organiser):
    def export(kind):
        return Client().get(address, {"format": kind}).text

    address = freeze(contest)
    assert not any(re.search("taken.down", text) for text in everything_at(address)[1:])
    for entry in entries[:2]:
        snapshots.take_down(
            by=organiser, snapshot=Snapshot.objects.get(), reason="Why", entry=entry.pk
        )
    assert f"Frozen on {Snapshot.objects.get().created_at:%Y-%m-%d}." in export("latex")
    assert json.loads(export("json"))["taken_down"] == 2
    assert [row["taken_down"] for row in csv.DictReader(export("csv").splitlines())] == ["2"]
    assert all("taken down since the freeze: 2" in export(kind) for kind in ("latex", "bibtex"))


def test_empty_tables_are_not_frozen(console, contest):
    page = console.post(reverse("console-snapshots", args=[PAIRS]), {"title": "Early"})
    assert "nothing to freeze" in page.text
    assert not Snapshot.objects.exists()


def test_a_snapshot_in_format_1_still_opens(db):
    """The file is what the first release stored. It must never be regenerated."""
    stored = json.loads(Path(__file__).with_name("snapshot-format-1.json").read_text("utf-8"))
    snapshot = Snapshot.objects.create(benchmark=benchmarks.find("xmind"), title="Old", frozen=True)
    snapshot.tables.create(setting=ZERO_SHOT, language="swh", private=False, **stored)
    for row, kept in zip(results(snapshot.get_absolute_url()), stored["rows"], strict=True):
        for field in ("rank", "rank_range", "name", "team", "seeds", "metrics"):
            assert row[field] == kept[field]
    for text in everything_at(snapshot.get_absolute_url())[:4]:
        assert str(stored["rows"][0]["metrics"]["auc"]["mean"]) in text


def test_none_is_frozen_while_the_reveal_waits(console, contest, entries, participant):
    upload(participant, contest, pairs_file(5))
    close(contest)
    finals.reveal(by=None, benchmark=contest)
    page = console.post(reverse("console-snapshots", args=[PAIRS]), {"title": "Official"}).text
    assert ("still being revealed" in page, "1 run is in the queue" in page) == (True, True)
    assert not Snapshot.objects.exists()


def test_a_table_that_a_takedown_has_emptied_says_so(contest, participant, organiser):
    entry = submit_pairs(participant, contest, "Lone", 3)
    address = freeze(contest)
    assert "No entry remains" not in Client().get(address).text
    snapshots.take_down(by=organiser, snapshot=Snapshot.objects.get(), reason="Why", entry=entry.pk)
    assert "No entry remains" in Client().get(address).text
