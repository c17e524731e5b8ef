import re
from datetime import timedelta

import numpy as np
import pytest
from django.db.models import F

from leaderboard.domain.locks import mark_changed
from leaderboard.domain.people import teams
from leaderboard.domain.results import comparisons, evidence
from leaderboard.domain.results.rankings import Estimate
from leaderboard.models import Score, Submission
from leaderboard.web.public.charts import Axis
from scoring import uncertainty
from tests.support.boards import enter, text, tracks
from tests.support.xmind import LANGUAGES, OVERVIEW, SWAHILI, ZERO_SHOT


def versus(a, b):
    return f"/compare/xmind/?a={a.pk}&b={b.pk}"


def test_a_submission_shows_every_track_and_seed_with_its_rank(client, board):
    enter(board, "Ahead", 0.7)
    page = text(client.get(enter(board, "A", tracks(0.6, ["swh", "som"])).get_absolute_url()))
    assert "Swahili Kiswahili 2 2 0.6000 ± 0.0010" in page
    assert "Somali Soomaali 1 1 0.6000 ± 0.0010" in page
    assert page.count("Seed 1 0.5990") == page.count("Seed 3 0.6010") == 2


def test_settings_that_differ_in_one_facet_are_drawn_against_each_other(client, board):
    zero, few = tracks(0.6, ["swh"]), tracks(0.63, ["swh"], "few-shot-monolingual")
    page = text(client.get(enter(board, "A", zero | few).get_absolute_url()))
    assert "Zero-shot against few-shot" in page
    assert "+0.0300" in page
    assert "Monolingual against bilingual" not in page
    mixed = tracks(0.59, ["swh"], "zero-shot-bilingual")
    page = text(client.get(enter(board, "B", zero | mixed).get_absolute_url()))
    assert "Monolingual against bilingual" in page
    assert "−0.0100" in page


def test_the_team_alone_is_linked_to_its_live_page(client, board, participant, rival):
    entry = enter(board, "A", 0.6, team=teams.personal_team(participant))
    for user, linked in ((participant, True), (rival, False)):
        client.force_login(user)
        assert ("Files and status" in text(client.get(entry.get_absolute_url()))) is linked


def test_nothing_gives_an_anonymous_entrys_team_away(client, board):
    links = {"paper_url": "https://telltale.test/p", "code_url": "https://telltale.test/c"}
    entry = enter(board, "Blind", tracks(0.6), team="Telltale", visibility="anonymous", **links)
    page, other = entry.get_absolute_url(), enter(board, "Other", tracks(0.5))
    exports = [f"{SWAHILI}?format={name}" for name in ("csv", "json", "latex")]
    pages = ["/", "/benchmarks/xmind/", OVERVIEW, SWAHILI, page, versus(entry, other)]
    for address in (*pages, *exports, f"{page}badge.svg", f"{page}citation.bib"):
        content = client.get(address).text
        assert "Blind" in content
        assert "telltale" not in content.lower()


@pytest.mark.parametrize("fields", [{"visibility": "private"}, {"sanction": "hidden"}])
def test_an_unlisted_entry_is_for_its_team_alone(client, board, participant, fields):
    entry = enter(board, "Unseen", tracks(0.6), team=teams.personal_team(participant), **fields)
    page, other = entry.get_absolute_url(), enter(board, "Other", tracks(0.5))
    for address in ("/", OVERVIEW, SWAHILI, "/compare/xmind/"):
        assert "Unseen" not in text(client.get(address))
    for address in (page, f"{page}badge.svg", f"{page}citation.bib", versus(entry, other)):
        assert client.get(address).status_code == 404
    client.force_login(participant)
    assert "so it has no rank" in text(client.get(page))
    assert "Unseen is better than Other" in text(client.get(versus(entry, other)))


def test_a_comparison_gives_a_verdict_for_each_language(client, board):
    a = enter(board, "First", tracks(0.6, swh=0.7, som=0.7, tam=0.5, fin=0.6002))
    b = enter(board, "Second", tracks(0.6))
    page = text(client.get(versus(a, b)))
    assert "A is better in 2 and B in 1; 1 is too close to call; 10 show no difference." in page
    assert "Finnish Suomi Too close to call +0.0002" in page
    assert "Tamil தமிழ் B is better −0.1000" in page
    assert "First is better than Second In the average" in page
    in_tamil = text(client.get(f"{versus(a, b)}&language=tam"))
    assert "Second is better than First in Tamil" in in_tamil


def test_a_comparison_says_where_it_departs_from_what_was_asked(client, board):
    a, b = (enter(board, name, tracks(x, eng=0.7)) for name, x in [("A", 0.7), ("B", 0.6)])
    page = text(client.get(f"{versus(a, b)}&setting={ZERO_SHOT}"))
    assert "Of the 15 languages below, English included" in page.replace(" ,", ",")
    assert "share no track" not in page
    assert "share no track" in text(client.get(f"{versus(a, b)}&setting=few-shot-bilingual"))


def test_an_interval_stays_within_what_the_metric_can_be(client, board):
    enter(board, "Two seeds", [0.3, 0.9])
    assert "0.0000 to 1.0000" in text(client.get(SWAHILI))


def test_p_values_are_holm_corrected_over_the_languages(board):
    a, b = enter(board, "A", tracks(0.6, swh=0.6045)), enter(board, "B", tracks(0.6))
    known = [
        evidence.gather(board.definition, Score.objects.filter(run__submission=s)) for s in (a, b)
    ]
    raw = uncertainty.compare(*(each[ZERO_SHOT, "swh"].samples["auc"] for each in known)).p
    swahili = comparisons.compare(a, b, board.definition.primary).languages[0]
    assert raw < 0.05
    assert (swahili.verdict, float(swahili.p)) == ("unclear", np.round(raw * len(LANGUAGES), 4))


def test_a_lead_that_holds_in_its_table_alone_is_explained(client, board):
    a, b = enter(board, "A", tracks(0.6, swh=0.6045)), enter(board, "B", tracks(0.6))
    table = client.get(SWAHILI)
    assert "significantly ahead" in text(table)
    assert f'/compare/xmind/?setting={ZERO_SHOT}&amp;language=swh"' in table.text
    swahili, somali = (client.get(f"{versus(a, b)}&language={code}") for code in ("swh", "som"))
    assert 'name="language" value="swh"' in swahili.text
    assert "corrected for 14 languages). Tested alone it is a significant" in text(swahili)
    assert "Tested alone" not in text(somali)
    partial = enter(board, "C", tracks(0.6, [x for x in LANGUAGES if x != "som"], swh=0.6005))
    page = text(client.get(f"{versus(a, partial)}&language=swh"))
    assert "are too close to call, once all languages are counted" in page


def test_a_comparison_takes_any_spelling_of_a_language_and_drops_none_unsaid(client, board):
    address = versus(enter(board, "A", tracks(0.7)), enter(board, "B", tracks(0.6)))
    assert "A is better than B in Swahili" in text(client.get(f"{address}&language=sw"))
    assert "cannot be compared in “eng”" in text(client.get(f"{address}&language=eng"))
    assert client.get(f"{address}&language=zz").status_code == 400


def test_a_forest_plot_names_only_the_sides_that_it_has(client, board):
    a, b = enter(board, "A", tracks(0.7)), enter(board, "B", tracks(0.6))
    for pair, names in [((a, b), (False, True)), ((b, a), (True, False))]:
        page = text(client.get(versus(*pair)))
        assert ("← B better" in page, "A better →" in page) == names


@pytest.mark.parametrize("middle", [0, 0.013, 0.6, 0.622, 0.675])
def test_a_narrow_axis_keeps_two_labels(middle):
    for reach in (step / 500 for step in range(1, 200)):
        axis = Axis.covering([Estimate(mean=middle, low=middle - reach, high=middle + reach)])
        assert sum(not tick.minor for tick in axis.ticks) >= 2


@pytest.mark.parametrize(("score", "least"), [(0, 0), (0.99, 0), (1, 0), (-1, -1)])
def test_the_axis_of_a_lone_score_names_no_impossible_one(score, least):
    axis = Axis.covering([Estimate(mean=score, low=score, high=score)])
    labels = [float(tick.label.replace("−", "-")) for tick in axis.ticks]
    assert least <= min(labels) < max(labels) <= 1
    assert axis.start < score < axis.end


def test_negative_labels_have_room():
    axis = Axis.covering([Estimate(mean=-0.024, low=-0.1599, high=0.1118)])
    assert [tick.label for tick in axis.ticks] == ["−0.10", "0", "0.10"]
    axis = Axis.covering([Estimate(0.94, None, 0.9265, 0.9507)])
    assert [tick.label for tick in axis.ticks] == ["0.930", "0.940", "0.950"]


def test_a_comparison_says_what_it_leaves_out_and_what_one_seed_covers(client, board):
    page = text(client.get(versus(enter(board, "Lone", [0.7]), enter(board, "Whole", tracks(0.6)))))
    assert (page.count("Lone has"), "Lone has one seed" in page) == (1, True)
    assert "asks for 3 seeds, so this comparison is provisional" in page
    assert "only test-set noise is covered" in page
    assert "has no score there: Somali, Mandarin Chinese" in page


def test_a_comparison_does_not_claim_one_seed_where_there_are_more(client, board):
    uneven = enter(board, "Uneven", tracks(0.6) | {(ZERO_SHOT, "swh"): [0.7]})
    lone = enter(board, "Lone", {track: [0.6] for track in tracks(0.6)})
    page = text(client.get(versus(uneven, lone)))
    assert "Uneven has one seed in Swahili. Lone has one seed. With" in page
    page = text(client.get(versus(uneven, enter(board, "Whole", tracks(0.6)))))
    assert "a test that includes such a language is provisional" in page
    assert ("Whole has" in page, "this comparison is provisional" in page) == (False, False)


def test_entries_without_a_common_track_are_told_so(client, board):
    a, b = enter(board, "A", tracks(0.6, ["swh"])), enter(board, "B", tracks(0.6, ["som"]))
    assert "no track in common" in text(client.get(versus(a, b)))
    assert "same entry twice" in text(client.get(versus(a, a)))


def test_a_difference_too_small_to_publish_does_not_show_in_the_p_value(client, board):
    a, b = (enter(board, name, [0.6]) for name in "AB")
    scores = Score.objects.filter(run__submission=b)
    scores.update(deviations=Score.objects.get(run__submission=a).deviations)
    identical = client.get(versus(a, b))
    assert "No difference 0.0000 0.0000 0.0000 to 0.0000 1.0000" in text(identical)
    assert "A and B show no difference" in text(identical)
    scores.update(metrics={"auc": 0.60001})
    mark_changed(board.pk)
    assert client.get(versus(a, b)).text == identical.text


def test_namesakes_can_be_told_apart_in_the_lists(client, board):
    entries = [enter(board, "Twin", [score], team="North") for score in (0.6, 0.7)]
    Submission.objects.filter(pk=entries[0].pk).update(created_at=F("created_at") - timedelta(0, 9))
    labels = re.findall(r"<option[^>]*>([^<]*Twin[^<]*)", client.get("/compare/xmind/").text)
    assert len(set(labels)) == 2
    assert "Twin (B) is better than Twin (A)" in text(client.get(versus(*entries)))


def test_an_organiser_is_told_which_choices_are_off_the_tables(client, board, owner):
    for name in ("Ranked", "Out"):
        enter(board, name, 0.6, team="North")
    Submission.objects.filter(name="Out").update(sanction="disqualified")
    client.force_login(owner)
    offered = re.findall(r"&#8296;(\w+)&#8297; · &#8296;(\w+)", client.get("/compare/xmind/").text)
    assert dict(offered) == {"Ranked": "North", "Out": "disqualified"}


def test_a_partial_entrys_tile_says_that_it_shows_one_language_of_several(client, board):
    partial, whole = enter(board, "A", tracks(0.6, ["swh", "fin"])), enter(board, "B", tracks(0.6))
    assert "(1 more below)" in text(client.get(partial.get_absolute_url()))
    assert "more below)" not in text(client.get(whole.get_absolute_url()))
