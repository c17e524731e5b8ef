"""Gold in the browser: a preview first, and a bad file changes nothing."""

import hashlib
import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from leaderboard import storage
from leaderboard.domain import audit
from leaderboard.domain.gold import test_sets
from leaderboard.domain.organising import benchmarks, finals
from leaderboard.models import TestSet, Track
from scoring.errors import Refusal
from tests.scoring import examples
from tests.support import builders
from tests.support.builders import RANKING, SIMILARITY, drain, load_gold, read_gold, submit
from tests.support.entries import GOOD, SWH
from tests.support.organising import PAIRS, REVERSED, close, logged, ranked, submit_pairs
from tests.support.xmind import ZERO_SHOT

FORM = {"labels": "held-out", "low": 0, "high": 1, "languages": "swh", "settings": ZERO_SHOT}


def send(console, slug, gold, name="gold.txt", **fields):
    data = FORM | fields | {"file": SimpleUploadedFile(name, gold)}
    return console.post(reverse("console-import", args=[slug]), data)


def preview(console, *arguments, **fields):
    address = send(console, *arguments, **fields).url
    drain()
    return html.unescape(console.get(address).text)


def act(console, test_set, action):
    address = reverse("console-test-set-act", args=[test_set.pk])
    return console.post(address, {"action": action}, follow=True)


def lines(rows):
    return "\n".join(rows).encode()


def test_a_correction_is_for_the_tracks_that_the_version_still_serves(console):
    shared = load_gold("xmind", RANKING.gold(), languages=["swh", "fin"]).test_sets.get()
    load_gold("xmind", RANKING.gold(), languages=["fin"], private_share=0.5)
    page = console.get(reverse("console-import", args=["xmind"]), {"corrects": shared.pk})
    assert set(page.context["form"].initial["languages"]) == {"swh"}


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


@pytest.mark.parametrize(
    ("slug", "gold", "warning"),
    [
        ("xmind", b"1 [0,0,0]\n2 [0,1,0]", "no click"),
        ("xmind", b"1 [1,1]\n2 [0,1,0]", "only clicks"),
        ("xmind", lines(f"{n} [1,0,0,0]" for n in range(1, 300)), "position"),
        ("mevaker-extraction", lines(["label", *"0110" * 50]), "artificially balanced"),
        ("mevaker-extraction", b"id,label\na,1\nb,0\nc,0\nb,0", "1 duplicate row"),
        (PAIRS, b"id,score\na,0.5\nb,0.5\nc,0.5", "constant"),
        (PAIRS, b"id,score\na,4.5\nb,0.5\nc,2", "outside the declared range"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_preview_warns_of_what_spoils_a_benchmark(console, slug, gold, warning):
    _, warnings = preview(console, slug, gold).split("What may spoil the benchmark")
    assert warning in warnings.split("</section>")[0]


def test_a_private_share_is_spent_only_once_a_run_was_scored(console, similarity, participant):
    spent = "has counted in the public scores"
    assert spent not in preview(console, PAIRS, SIMILARITY.gold(), private_share=0.5)
    builders.submit(participant, similarity, {"pairs.csv": SIMILARITY.predictions(1)})
    assert spent in preview(console, PAIRS, SIMILARITY.gold(), private_share=0.4)


def test_the_preview_warns_of_a_private_share_that_would_go_public(console, contest):
    page = preview(console, PAIRS, SIMILARITY.gold(), private_share=0)
    assert "Items that are private now would count in public scores" in page


@pytest.mark.parametrize(
    ("column", "prefix", "items", "moves"),
    [
        ("document", "d", 300, False),
        ("document", "d", 290, False),
        ("document", "renamed", 300, True),
        ("remark", "d", 300, True),
        ("remark", "d", 290, True),
    ],
)
def test_the_preview_warns_of_items_that_change_sides(console, column, prefix, items, moves):
    def gold(column, prefix, items, every):
        rows = (f"s{n},{prefix}{n // 5},{int(n % every == 0)}" for n in range(items))
        return lines([f"id,{column},label", *rows])

    load_gold("mevaker-extraction", gold("document", "d", 300, 4), private_share=0.5)
    page = preview(console, "mevaker-extraction", gold(column, prefix, items, 5), private_share=0.5)
    assert ("Private side" in page, "Its private side is not that of" in page) == (True, moves)


@pytest.mark.parametrize(
    ("gold", "labels", "warnings"),
    [
        (b"id,score\nb,0\na,0.9", "public", [False, False]),
        (b"id,score\nc,1\nd,0", "held-out", [True, False]),
        (b"id,score\na,1\nb,0", "held-out", [False, True]),
    ],
)
def test_the_preview_warns_of_other_ids_and_of_labels_that_were_public(
    console, gold, labels, warnings
):
    load_gold(PAIRS, b"id,score\na,1\nb,0", labels="public")
    page = preview(console, PAIRS, gold, labels=labels)
    assert ["other ids than the live" in page, "same items with public labels" in page] == warnings


def test_an_old_refused_draft_warns_of_nothing_and_undoes_no_share(console):
    refused = read_gold(PAIRS, b"id,score\na,?", labels="public")
    again = f"{reverse('console-import', args=[PAIRS])}?corrects={refused.pk}"
    assert console.get(again).context["form"]["labels"].value() == "public"
    load_gold(PAIRS, SIMILARITY.gold(), private_share=0.5)
    assert console.get(again).context["form"]["private_share"].value() == 0.5
    assert "may spoil" not in console.get(reverse("console-test-set", args=[refused.pk])).text


def test_a_language_without_a_private_share_is_told_what_it_loses(console):
    load_gold("xmind", RANKING.gold(), languages=["fin"], private_share=0.5)
    page = preview(console, "xmind", RANKING.gold(), private_share=0)
    assert "If the two have items in common" in page
    assert "its tracks have no final ranking" in page
    index = console.get(reverse("console-benchmark", args=["xmind"]))
    assert "take no uploads: <bdi>Swahili, Somali, " in index.text
    competition = console.get(reverse("console-competition", args=["xmind"]))
    assert "tracks have no gold with a private share: <bdi>Swahili, " in competition.text


@pytest.mark.parametrize(
    ("share", "warning"),
    [(0.5, "computes it anew"), (0.2, "rest on other items"), (0, "have no final ranking")],
)
def test_after_the_reveal_the_final_ranking_is_compared_too(
    console, contest, participant, share, warning
):
    submit_pairs(participant, contest, "Final", 2)
    submit_pairs(participant, contest, "Not final", 0.1)
    close(contest)
    finals.reveal(by=None, benchmark=contest)
    drain()
    before = ranked(contest, private=True)
    assert warning in preview(console, PAIRS, REVERSED.gold(), private_share=share)
    test_set = TestSet.objects.latest("pk")
    act(console, test_set, "stage")
    drain()
    page = console.get(reverse("console-test-set", args=[test_set.pk]))
    (title, _, [move]), (_, _, public) = page.context["rankings"]
    assert (title, len(public)) == ("How final ranks would move", 2)
    assert "<b><bdi>Hebrew</bdi></b>" in page.text
    assert before == {"Final": move.before.score}
    act(console, test_set, "switch")
    drain()
    assert ranked(contest, private=True) == ({"Final": move.after.score} if share else {})


def test_the_preview_recognises_the_live_file(console, similarity):
    assert "the same file, with the same options" in preview(console, PAIRS, SIMILARITY.gold())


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
    assert "not fit" not in console.get(address).text


def test_a_number_that_is_handed_out_again_brings_no_history(db):
    first = read_gold(PAIRS, SIMILARITY.gold())
    test_sets.discard(by=None, test_set=first)
    successor = TestSet(pk=first.pk, created_at=timezone.now())  # As after a restore
    assert (audit.history(first).count(), audit.history(successor).count()) == (2, 0)


def test_a_warning_that_came_after_the_preview_is_shown_first(console):
    def press(page):
        seen = html.unescape(re.search('name="cautions" value="(.*?)"', page.text)[1])
        address = reverse("console-test-set-act", args=[draft.pk])
        reply = console.post(address, {"action": "go-live", "cautions": seen}, follow=True)
        drain()
        return reply

    address = send(console, "xmind", RANKING.gold()).url
    drain()
    draft, stale = TestSet.objects.get(), console.get(address)
    load_gold("xmind", RANKING.gold(), languages=["fin"], private_share=0.5)
    fresh = press(stale)
    assert ("a new warning" in fresh.text, draft.live_tracks.count()) == (True, 0)
    assert ("a new warning" in press(fresh).text, draft.live_tracks.count()) == (False, 1)


@pytest.mark.parametrize(
    ("first", "second", "warned"), [(0, 1, True), (1, 0, False), (1, 1, False)]
)
def test_a_truth_file_is_told_what_it_loses(console, first, second, warned):
    users = re.sub(r"\tU\d+", "\tU1", examples.behaviors(), count=3)
    files = [users.encode(), examples.mind(examples.CLICKS).encode()]
    load_gold("xmind", files[first])
    page = preview(console, "xmind", files[second])
    assert ("Intervals would be too narrow" in page, "It has no news ids" in page) == (warned,) * 2


def in_reverse(text):
    return "\n".join(reversed(text.splitlines()))


def with_one_impression(change):
    news, clicks = list(examples.NEWS), list(examples.CLICKS)
    news[-1], clicks[-1] = change(news[-1]), change(clicks[-1])
    return examples.behaviors(clicks, news=news)


@pytest.mark.parametrize(
    ("correction", "rows", "candidates"),
    [
        (examples.behaviors([clicks[::-1] for clicks in examples.CLICKS]), False, False),
        (with_one_impression(lambda own: []).removesuffix("\n") + "[]", False, False),
        (examples.mind(examples.CLICKS), False, False),
        (in_reverse(examples.behaviors()), True, False),
        (with_one_impression(lambda own: own[::-1]), False, True),
        (in_reverse(with_one_impression(lambda own: own[::-1])), True, True),
    ],
    ids=["other labels", "masked", "truth file", "rows", "candidates", "both"],
)
def test_a_correction_in_another_order_gets_a_warning(console, correction, rows, candidates):
    load_gold("xmind", examples.behaviors().encode())
    page = preview(console, "xmind", correction.encode())
    assert "Clicks per impression" in page
    assert ("rows are in another order" in page) == rows
    assert ("candidates in another order" in page) == candidates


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
