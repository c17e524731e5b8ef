import re
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.template import loader

from leaderboard.domain.organising import benchmarks
from leaderboard.domain.results import rankings
from leaderboard.models import Benchmark, Standing
from leaderboard.web import base
from scoring.benchmarks import find_source
from tests.support import builders
from tests.support.boards import enter, open_board, text, tracks
from tests.support.xmind import LANGUAGES, OVERVIEW, SWAHILI

BOARDS = ["/", "/benchmarks/xmind/", OVERVIEW, SWAHILI, "/compare/xmind/"]


def test_a_row_shows_rank_range_team_deviation_interval_and_seeds(client, board):
    enter(board, "A", 0.7, team="North", paper_url="https://paper.test/")
    enter(board, "B", 0.699)
    page = text(client.get(SWAHILI))
    assert "1 1–2 A North · Paper 0.7000 ± 0.0010 0.69" in page
    assert "A and B are too close to call" in page


def test_a_clear_lead_is_put_in_words(client, board):
    enter(board, "A", 0.7)
    assert "significantly ahead" not in text(client.get(SWAHILI))
    enter(board, "B", 0.6)
    assert "A is significantly ahead" in text(client.get(SWAHILI))
    assert "A is significantly ahead" in text(client.get(SWAHILI, {"sort": "-auc"}))
    assert "significantly ahead" not in text(client.get(SWAHILI, {"sort": "auc"}))


def test_an_entry_that_stretches_the_others_ranges_is_named(client, board):
    for name, mean in {"A": 0.7, "B": 0.65, "C": 0.55}.items():
        enter(board, name, mean)
    assert "far wider" not in text(client.get(SWAHILI))
    enter(board, "Slip", [0.66, 0.5, 0.66])
    assert "Slip has a far wider interval than the rest" in text(client.get(SWAHILI))


@pytest.mark.parametrize(
    ("ranges", "count"),
    [
        ([(1, 1, 1), (2, 2, 2)], 1),
        ([(1, 1, 2), (2, 1, 2)], 2),
        ([(1, 1, 1), (1, 1, 1), (3, 3, 3)], 2),
        ([(1, 1, 2), (2, 2, 2)], 0),
        ([(1, 1, 1), (2, 1, 2)], 0),
    ],
)
def test_the_best_are_named_only_where_their_ranges_agree(ranges, count):
    rows = [SimpleNamespace(rank=rank, rank_range=reach) for rank, *reach in ranges]
    assert len(rankings.contenders(rows)) == count


def test_the_switch_adds_the_variants_and_says_how_they_differ(client, board):
    enter(board, "A", 0.7)
    assert "AUC (pooled)" not in text(client.get(SWAHILI))
    assert "AUC (pooled) AUC as NewsRecLib" in text(client.get(SWAHILI, {"variants": 1}))


def test_pages_keep_the_query_and_one_past_the_end_is_the_last(client, board, monkeypatch):
    monkeypatch.setattr(base, "ROWS_PER_PAGE", 2)
    for number in range(3):
        enter(board, f"System{number}", 0.7 - number / 10)
    assert 'href="?q=system&amp;page=2"' in client.get(SWAHILI, {"q": "system"}).text
    last = text(client.get(SWAHILI, {"page": 9}))
    assert ("System2" in last, "System1" in last) == (True, False)


def test_both_mae_columns_show_the_tiny_one_in_scientific_notation(client, db):
    enter(open_board("mevaker-allocation"), "A", [0.5])
    page = text(client.get("/benchmarks/mevaker-allocation/default/", follow=True))
    assert "0.2500" in page
    assert "3.418e-06" in page


@pytest.mark.parametrize("address", BOARDS)
def test_every_board_says_what_it_rests_on(client, db, address):
    open_board("xmind", labels="public")
    window = {
        "opens_at": datetime(2020, 1, 2, tzinfo=UTC),
        "closes_at": datetime(2999, 3, 4, tzinfo=UTC),
    }
    Benchmark.objects.update(**window)
    reply = client.get(address)
    facts = "Labels public Test set version 1 Opened 2 Jan 2020, 00:00 UTC Closes 4 Mar 2999"
    assert facts in text(reply)
    assert "c0ffee" not in reply.text


@pytest.mark.parametrize("address", BOARDS[:4])
def test_an_empty_board_says_what_to_do(client, db, address):
    assert "polyboard import-gold xmind" in text(client.get(address))
    open_board("xmind")
    assert "No entries yet" in text(client.get(address, {"again": 1}))


def test_a_comparison_invites_no_upload_before_there_is_gold(client, db):
    assert "Submit predictions" not in text(client.get("/compare/xmind/"))
    open_board("xmind")
    assert "has none. Submit predictions" in text(client.get("/compare/xmind/", {"again": 1}))


def test_a_long_name_may_wrap_at_its_slashes_and_stays_text(client, board):
    enter(board, "<org>/multilingual_v2", 0.7)
    assert "&lt;org&gt;/<wbr>multilingual_<wbr>v2" in client.get(SWAHILI).text


def test_an_average_that_lacks_gold_invites_no_upload(client, board):
    board.tracks.filter(language__in=["fin", "tur"]).update(test_set=None)
    page = text(client.get(SWAHILI.replace("swh", "all")))
    assert ("2 of these have no test set" in page, "Submit predictions" in page) == (True, False)


def test_the_home_page_finds_leaders_where_nobody_has_an_average(client, board):
    enter(board, "Lone", 0.6)
    assert "Leaders Zero-shot, monolingual · Swahili Kiswahili" in text(client.get("/"))


def test_the_home_page_leads_with_the_benchmarks_that_have_gold(client, db):
    open_board("mevaker-extraction")
    boards = client.get("/").context["boards"]
    assert [each["benchmark"].slug for each in boards][:2] == ["mevaker-extraction", "xmind"]


def test_the_benchmark_page_gives_its_whole_definition(client, board):
    page, definition = text(client.get("/benchmarks/xmind/")), board.definition
    described = [each.description for each in (*definition.metrics, *definition.settings)]
    for words in (*definition.rules, *definition.caveats, *described, definition.citation.text):
        assert words in page


def test_the_overview_has_averages_the_worst_language_and_the_gap(client, board):
    bilingual = tracks(0.65, setting="few-shot-bilingual")
    enter(board, "A", tracks(0.6, som=0.46, eng=0.7) | bilingual)
    languages = "0.6000 " * 9 + "0.4600 " + "0.6000 " * 4 + "0.7000"
    assert f"A A team 0.5900 0.6000 0.5720 {languages} 0.4600 Somali −0.1100" in text(
        client.get(OVERVIEW)
    )
    assert "−0.0500" in text(client.get("/benchmarks/xmind/few-shot-bilingual/"))
    assert "A A team 0.2950" in text(client.get(OVERVIEW, {"metric": "mrr"}))


def test_one_inverted_file_leaves_the_other_cells_their_shades(client, board):
    for name, mean in {"A": 0.66, "B": 0.63, "C": 0.6}.items():
        enter(board, name, tracks(mean))
    assert "Worst 0.6000" in text(client.get(OVERVIEW))
    enter(board, "Inverted", tracks(0.1, ["swh"]))
    page = client.get(OVERVIEW)
    assert "0.6000 or worse" in text(page)
    assert re.search(r'class="shade0[^>]*>0\.1000', page.text)


def test_a_partial_entry_follows_unranked_and_its_missing_cells_are_no_zeros(client, board):
    enter(board, "Partial", tracks(0.9, LANGUAGES[:1]))
    assert "Partial: 1 of 14 0.9000 – –" in text(client.get(OVERVIEW, {"sort": "all"}))
    enter(board, "Whole", tracks(0.6))
    page = text(client.get(OVERVIEW))
    assert "– Partial A team Partial: 1 of 14 – – – 0.9000 – –" in page
    assert "0.0000" not in page
    for sort, first in {
        "rank": "Whole",
        "-swh": "Partial",
        "som": "Whole",
        "worst_language": "Whole",
    }.items():
        page = text(client.get(OVERVIEW, {"sort": sort}))
        assert min(("Whole", "Partial"), key=page.index) == first


def test_a_language_without_gold_makes_no_entry_partial(client, board):
    enter(board, "One", tracks(0.9, LANGUAGES[:1]))
    enter(board, "Both", tracks(0.6, LANGUAGES[:2]))
    board.tracks.exclude(language__in=LANGUAGES[:2]).update(test_set=None)
    page = text(client.get(OVERVIEW))
    assert re.findall(r"Partial: \d+ of \d+", page) == ["Partial: 1 of 2"]
    assert "12 of these have no test set yet" in page


def test_an_address_that_is_cut_back_to_the_benchmarks_leads_home(client, db):
    assert client.get("/benchmarks/").url == "/"


def test_the_overview_leads_to_a_table_that_has_rows(client, board):
    link = '<a href="{}">Intervals, filters and exports'.format
    enter(board, "Partial", tracks(0.9, ["som"]))
    assert link(OVERVIEW + "som/") in client.get(OVERVIEW).text
    enter(board, "Whole", tracks(0.6))
    assert link(OVERVIEW + "all/") in client.get(OVERVIEW).text


@pytest.mark.parametrize(
    ("asked", "chosen"), [("nothing", "Nothing"), ("a <whim>", "a &lt;whim&gt;")]
)
def test_a_filters_menu_shows_what_the_address_filters_by(client, board, asked, chosen):
    enter(board, "A", 0.7)
    page = client.get(SWAHILI, {"declared.tuned_on": asked}).text
    assert page.count(" selected>") == 1
    assert f'<option value="{chosen}" selected>' in page


def test_pages_stay_up_while_standings_lack_a_new_metric(client, board):
    entry = enter(board, "A", tracks(0.6))
    Standing.objects.update(metrics={})
    for address in (
        *BOARDS,
        entry.get_absolute_url(),
        f"{SWAHILI}?format=latex",
        f"{SWAHILI}?format=csv",
    ):
        assert client.get(address).status_code == 200


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/benchmarks/nothing/", 404, "no benchmark “nothing”"),
        ("/benchmarks/xmind/nothing/", 404, "has no setting"),
        (f"{SWAHILI}?share=private", 404, "no final ranking"),
        (f"{OVERVIEW}?share=private", 404, "no final ranking"),
        (f"{SWAHILI}?sort=<b>", 400, "sort: “&lt;b&gt;”"),
        (f"{SWAHILI}?declared.few_shot_share=half", 400, "“half” is not a number"),
        (f"{OVERVIEW}?format=csv", 400, "has no export"),
        (f"{OVERVIEW}?metric=f1", 400, "Choose from: auc"),
        ("/compare/xmind/?a=1", 400, "not the id of a submission"),
        ("/nowhere/", 404, "may be mistyped"),
    ],
)
def test_a_wrong_address_names_its_cause(client, board, address, status, cause):
    reply = client.get(address)
    assert (reply.status_code, cause in reply.text) == (status, True)


@pytest.mark.parametrize("prefix", ["", "/api/v1"])
def test_an_address_may_be_typed_as_the_page_spells_its_words(client, board, prefix):
    typed = client.get(f"{prefix}{SWAHILI.replace('xmind', 'xMIND')}?sort=-MRR&format=CSV")
    assert typed.status_code == 200
    assert typed.content == client.get(f"{prefix}{SWAHILI}?sort=-mrr&format=csv").content


@pytest.mark.parametrize("name", ["400", "403_csrf", "500"])
def test_error_pages_need_neither_a_request_nor_the_database(name):
    assert "Go to the leaderboards" in loader.render_to_string(f"{name}.html")


def test_the_top_bar_has_benchmarks_with_gold_first_and_a_way_to_the_rest(client, owner):
    for slug in ("one", "two", "three"):
        source = find_source("mevaker-allocation").replace("mevaker-allocation", slug)
        benchmarks.add(by=owner, source=source)
    builders.load_gold("three", builders.SIMILARITY.gold())
    bar = client.get("/").text.partition('class="site-nav"')[2].partition("</nav>")[0]
    links = re.findall(r'href="([^"]+)"', bar)
    assert (links[0], links[4:]) == ("/benchmarks/three/", ["/"])
