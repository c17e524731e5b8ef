"""Gold in the browser: a preview first, and a bad file changes nothing."""

import hashlib
import re

import pytest
from django.urls import reverse
from django.utils import timezone

from leaderboard import storage
from leaderboard.domain import audit
from leaderboard.domain.gold import test_sets
from leaderboard.domain.organising import benchmarks
from leaderboard.models import TestSet, Track
from scoring.errors import Refusal
from tests.support.builders import RANKING, SIMILARITY, drain, load_gold, read_gold, submit
from tests.support.entries import GOOD, SWH
from tests.support.importing import act, preview, send
from tests.support.organising import PAIRS, REVERSED, close, logged, ranked, submit_pairs
from tests.support.xmind import ZERO_SHOT


def test_a_correction_is_for_the_tracks_that_the_version_still_serves(console):
    shared = load_gold("xmind", RANKING.gold(), languages=["swh", "fin"]).test_sets.get()
    load_gold("xmind", RANKING.gold(), languages=["fin"], private_share=0.5)
    page = console.get(reverse("console-import", args=["xmind"]), {"corrects": shared.pk})
    assert set(page.context["form"].initial["languages"]) == {"swh"}


def test_an_import_starts_with_the_languages_that_lack_gold(console):
    load_gold("xmind", RANKING.gold()).tracks.filter(language__in=["swh", "fin"]).update(
        test_set=None
    )
    form = console.get(reverse("console-import", args=["xmind"])).context["form"]
    assert set(form["languages"].value()) == {"swh", "fin"}


def test_a_worker_reads_the_file_and_nothing_changes_before_the_organiser_agrees(console):
    gold = RANKING.gold()
    address = send(console, "xmind", gold, languages=["swh", "fin"], labels="public").url
    assert "Reading the file" in console.get(address).text
    drain()
    page = console.get(address).text
    assert "<dt>Items</dt><dd>150</dd>" in page
    assert f"<dt>Clusters</dt><dd>{len(set(RANKING.clusters))}</dd>" in page
    assert "2 tracks: Swahili, Finnish; Zero-shot, monolingual" in page
    assert hashlib.sha256(gold).hexdigest() in page
    assert not Track.objects.exclude(test_set=None).exists()

    act(console, TestSet.objects.get(), "go-live")
    drain()
    live = Track.objects.filter(test_set__labels="public")
    assert set(live.values_list("language", "setting")) == {("swh", ZERO_SHOT), ("fin", ZERO_SHOT)}
    assert logged("switch gold")[0][1].endswith("Swahili, Finnish; Zero-shot, monolingual")
    assert "for Swahili, Finnish; Zero-shot, monolingual" in logged("import gold")[0][1]
    assert "55 other tracks have no gold" in console.get(address).text


def test_an_old_refused_draft_warns_of_nothing_and_undoes_no_share(console):
    refused = read_gold(PAIRS, b"id,score\na,?", labels="public")
    again = f"{reverse('console-import', args=[PAIRS])}?corrects={refused.pk}"
    assert console.get(again).context["form"]["labels"].value() == "public"
    load_gold(PAIRS, SIMILARITY.gold(), private_share=0.5)
    assert console.get(again).context["form"]["private_share"].value() == 0.5
    assert "may spoil" not in console.get(reverse("console-test-set", args=[refused.pk])).text


def test_a_bad_file_changes_nothing_and_cannot_be_staged(console, similarity, participant):
    submit_pairs(participant, similarity, "System", 2)
    before = ranked(similarity)
    assert "gold.txt, line 3" in preview(console, PAIRS, b"id,score\na,0.5\nb,high\nc,1")
    refused = TestSet.objects.get(status="refused")
    act(console, refused, "go-live")
    drain()
    assert (ranked(similarity), test_sets.live(similarity).get().version) == (before, 1)


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"private_share": 1}, "from 0 to below 1"),
        ({"private_share": "nan"}, "Enter a number"),
        ({"low": 5, "high": 0}, "low end that is below"),
    ],
)
def test_wrong_options_are_named_and_store_nothing(console, fields, error):
    assert error in send(console, PAIRS, SIMILARITY.gold(), **fields).text
    assert not TestSet.objects.exists()


def test_a_choice_that_leaves_no_track_is_refused(console):
    page = send(console, "xmind", RANKING.gold(), languages="eng", settings="few-shot-bilingual")
    assert "“eng” takes no part in “few-shot-bilingual”" in page.text


def test_the_front_page_counts_what_awaits_a_decision(console, similarity):
    def is_counted():
        return "1 awaits your decision" in console.get(reverse("console")).text

    assert not is_counted()
    draft = read_gold(PAIRS, REVERSED.gold())
    assert is_counted()
    act(console, draft, "stage")
    assert test_sets.stage_of(TestSet.objects.get(pk=draft.pk)) == "rescored"
    assert is_counted()
    act(console, draft, "switch")
    assert not is_counted()


def test_gold_with_named_classes_leads_to_naming_them(console, organiser):
    source = 'slug = "mail"\ntitle = "Mail"\nlanguages = [{ code = "fin", name = "Finnish" }]\n'
    source += '[task]\nkind = "classification"\n'
    mail, gold = benchmarks.add(by=organiser, source=source), b"id,label\na,spam\nb,ham\n"
    assert "name the classes in the definition" in preview(console, "mail", gold)

    named = source + 'positive = ["spam"]\nnegative = ["ham"]\n'
    benchmarks.update(by=organiser, benchmark=mail, source=named)
    assert "Awaits your decision" in preview(console, "mail", gold)
    with pytest.raises(Refusal, match="Discard the drafts first"):
        benchmarks.update(by=organiser, benchmark=mail, source=source)


def test_a_draft_is_discarded_with_its_files_but_a_version_stays(
    console, similarity, django_capture_on_commit_callbacks
):
    draft = read_gold(PAIRS, SIMILARITY.gold())
    with django_capture_on_commit_callbacks(execute=True):
        act(console, draft, "discard")
    assert not {draft.stored_name, draft.sample_stored_name} & storage.names()
    with pytest.raises(Refusal, match="Only a draft"):
        test_sets.discard(by=None, test_set=TestSet.objects.get())


def test_each_download_gives_the_very_file_and_is_logged(console):
    send(console, PAIRS, SIMILARITY.gold(), name="זהב.csv")
    test_set = TestSet.objects.get()
    answer = act(console, test_set, "download")
    assert b"".join(answer.streaming_content) == SIMILARITY.gold()
    assert "no-store" in answer["Cache-Control"]
    assert logged("download gold") == [("organiser", "draft, זהב.csv")]


def test_a_live_version_lists_no_misfits_of_a_track_that_it_has_lost(console, ranking, participant):
    submit(participant, ranking, {SWH: GOOD})
    load_gold("xmind", b"".join(RANKING.gold().splitlines(keepends=True)[:-1]))
    address = reverse("console-test-set", args=[TestSet.objects.latest("pk").pk])
    assert "1 run does not fit" in console.get(address).text

    load_gold("xmind", RANKING.gold(), languages=["swh"])
    page = console.get(address).text
    assert not re.search("(does|do) not fit", page)
    assert re.search("If you return it.*will not fit", page)


def test_a_number_that_is_handed_out_again_brings_no_history(db):
    first = read_gold(PAIRS, SIMILARITY.gold())
    test_sets.discard(by=None, test_set=first)
    successor = TestSet(pk=first.pk, created_at=timezone.now())  # As after a restore
    assert (audit.history(first).count(), audit.history(successor).count()) == (2, 0)


@pytest.mark.parametrize("has_closed", [False, True])
def test_a_team_is_told_to_start_anew_only_while_it_can(client, ranking, participant, has_closed):
    entry = submit(participant, ranking, {SWH: GOOD})
    if has_closed:
        close(ranking)
    load_gold("xmind", b"".join(RANKING.gold().splitlines(keepends=True)[:-1]))
    client.force_login(participant)
    page = client.get(reverse("my-submission", args=[entry.pk])).text
    assert ("Ask its organisers" in page, "Start a new" in page) == (has_closed, not has_closed)


def test_lost_gold_is_named_and_the_same_file_puts_it_back(console):
    live = load_gold("xmind", RANKING.gold()).test_sets.get()
    for name in (live.stored_name, live.sample_stored_name):
        storage.discard(name)
    index, lack = reverse("console-benchmark", args=["xmind"]), "lacks the gold of version 1"
    assert lack in console.get(index).text
    assert "Gold is lost" in console.get(reverse("console")).text
    page = act(console, live, "download").text
    assert (lack in page, "cannot be downloaded" in page) == (True, True)

    assert "Put back lost gold" in preview(console, "xmind", RANKING.gold())
    act(console, TestSet.objects.get(version=None), "discard")
    assert lack not in console.get(index).text
    assert "Gold is lost" not in console.get(reverse("console")).text
    assert b"".join(act(console, live, "download").streaming_content) == RANKING.gold()
    assert storage.size(live.sample_stored_name)
