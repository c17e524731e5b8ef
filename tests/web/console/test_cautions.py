"""What an organiser is warned of before gold goes live."""

import re

import pytest
from django.urls import reverse

from leaderboard.domain.organising import finals
from leaderboard.models import TestSet
from tests.scoring import examples
from tests.support import builders
from tests.support.builders import RANKING, SIMILARITY, drain, load_gold
from tests.support.importing import act, preview, send
from tests.support.organising import PAIRS, REVERSED, close, ranked, submit_pairs


def lines(rows):
    return "\n".join(rows).encode()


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


def test_a_spent_private_share_is_named_at_each_later_import_and_before_the_reveal(
    console, similarity, participant
):
    spent = f"has counted in the public scores of {similarity.test_sets.get()}"
    builders.submit(participant, similarity, {"pairs.csv": SIMILARITY.predictions(1)})
    load_gold(PAIRS, SIMILARITY.gold(), private_share=0.5)
    assert spent in preview(console, PAIRS, REVERSED.gold(), private_share=0.5)
    assert spent in console.get(reverse("console-competition", args=[PAIRS])).text


def test_a_version_that_never_went_live_spends_no_private_share(console, contest, participant):
    builders.submit(participant, contest, {"pairs.csv": SIMILARITY.predictions(1)})
    preview(console, PAIRS, SIMILARITY.gold(), private_share=0)
    draft = TestSet.objects.latest("pk")
    act(console, draft, "stage")
    drain()
    assert draft.scores.exists()
    assert "has counted" not in console.get(reverse("console-competition", args=[PAIRS])).text


def test_gold_of_other_items_is_not_said_to_be_spent(console, similarity, participant):
    builders.submit(participant, similarity, {"pairs.csv": SIMILARITY.predictions(1)})
    gold = lines(["id,score", *(f"other-{n},{n / 100}" for n in range(100))])
    page = preview(console, PAIRS, gold, private_share=0.5)
    assert "If it has items in common with the live" in page
    assert "has counted in the public scores of" not in page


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
    assert ("no rank is lost" in page, "lose their ranks" in page) == (warnings[0], False)


def test_a_live_version_warns_before_it_takes_a_track_back(console):
    first = load_gold("xmind", RANKING.gold()).test_sets.get()
    address = reverse("console-test-set", args=[first.pk])
    assert "If you return it" not in console.get(address).text
    load_gold("xmind", builders.GeneratedTestSet("ranking", 30).gold(), languages=["swh"])

    page = console.get(address).text
    unseen = {"action": "go-live", "seen": ""}
    answer = console.post(reverse("console-test-set-act", args=[first.pk]), unseen, follow=True)

    assert re.search("If you return it.*the place of version 2, .*Swahili", page)
    listed = console.get(reverse("console-benchmark", args=["xmind"])).text
    assert all("on <bdi>53 tracks: Somali, " in each for each in (page, listed))
    assert ("Return it to all its tracks" in page, "Make it live" in page) == (True, False)
    assert "There is a new warning" in answer.text


@pytest.mark.parametrize(("share", "differs"), [(0.5, False), (0.3, True)])
def test_a_private_share_that_comes_back_is_compared_with_the_last(
    console, contest, share, differs
):
    close(contest)
    finals.reveal(by=None, benchmark=contest)
    drain()
    load_gold(PAIRS, REVERSED.gold(), private_share=0)
    page = preview(console, PAIRS, REVERSED.gold(), private_share=share)
    assert ("rest on other items" in page) == differs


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


def test_a_warning_that_came_after_the_preview_is_shown_first(console):
    def press(page):
        seen = re.search('name="seen" value="(.*?)"', page.text)[1]
        address = reverse("console-test-set-act", args=[draft.pk])
        reply = console.post(address, {"action": "go-live", "seen": seen}, follow=True)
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


def test_a_warning_about_another_languages_gold_names_that_language(console):
    load_gold("xmind", RANKING.gold(), languages=["fin"], private_share=0.5)
    page = preview(console, "xmind", RANKING.gold(), languages=["swh"], private_share=0)
    assert "the live version 1 (which stays, on 4 tracks: Finnish" in page


def test_going_back_is_said_to_restore_the_split(console):
    def gold(prefix):
        return lines(["id,score", *(f"{prefix}{n},0.{n % 10}" for n in range(100))])

    first = load_gold(PAIRS, gold("a"), private_share=0.5).test_sets.get()
    load_gold(PAIRS, gold("b"), private_share=0.5)
    page = console.get(reverse("console-test-set", args=[first.pk])).text
    assert "Going back restores its own split" in page
    assert "version 2</a>. This one's scores are kept" in page
