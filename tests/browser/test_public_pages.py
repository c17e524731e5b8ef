"""The public pages in a real browser."""

import pytest

from leaderboard.models import Submission
from tests.support.boards import enter, open_board, tracks
from tests.support.browser import serious_violations
from tests.support.xmind import OVERVIEW, SWAHILI

HEBREW = "מערכת (גרסה 2)!"
PHONE = {"width": 360, "height": 740}


@pytest.fixture
def entries(live_server, transactional_db):
    board = open_board("xmind")
    few = {"languages": ["swh", "som"]}
    others = tracks(0.66, setting="few-shot-monolingual", **few)
    others |= tracks(0.67, setting="zero-shot-bilingual", **few)
    details = {"declarations": {"tuned_on": "Nothing"}, "paper_url": "https://paper.test/"}
    details["description"] = f"Weights: https://files.test/{'a1B2' * 30}/view"
    graded = {
        "som": 0.5,
        "tam": 0.53,
        "kat": 0.55,
        "hat": 0.58,
        "grn": 0.6,
        "fin": 0.63,
        "ron": 0.67,
    }
    return [
        enter(board, "Alpha", tracks(0.65, eng=0.7, **graded) | others, team="North", **details),
        enter(board, HEBREW, tracks(0.649), team="צוות", description="שלום, world!\n\nHello."),
        enter(board, "W" * 100, [0.6], team="North", baseline=True, verified=True),
    ]


def names(page):
    page.wait_for_load_state()  # A click returns before the next page is whole
    return page.locator("tbody .system > a").all_inner_texts()


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}], ids=str
)
def test_every_page_is_accessible_and_fits_its_screen(browser, live_server, entries, options):
    a, b, _ = entries
    addresses = ["/", "/benchmarks/xmind/", OVERVIEW, f"{SWAHILI}?variants=1", a.get_absolute_url()]
    addresses += [f"/compare/xmind/?a={a.pk}&b={b.pk}"]
    with browser.new_context(**options) as context:
        page, complaints = context.new_page(), []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        for address in addresses:
            assert page.goto(live_server.url + address).ok
            assert complaints == []
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
            assert serious_violations(page) == [], address
            complaints.clear()


def test_on_a_phone_the_rank_stays_in_view_however_the_table_is_sorted(page, live_server, entries):
    page.set_viewport_size({"width": 390, "height": 800})
    for sort in ("rank", "-auc", "-mrr", "-ndcg@10"):
        page.goto(f"{live_server.url}/benchmarks/xmind/zero-shot-monolingual/swh/?sort={sort}")
        frame, rank, system = (
            page.locator(each).first.bounding_box()
            for each in (".table-wrap", "td.place", "tbody .system")
        )
        assert frame["x"] <= rank["x"] <= system["x"] - rank["width"] + 1


def test_on_a_phone_sorting_cuts_no_number_in_half(page, live_server, entries):
    page.set_viewport_size({"width": 390, "height": 800})
    addresses = [f"{SWAHILI}?sort=-{key}" for key in ("mrr", "ndcg@10", "seeds", "date")]
    for address in (*addresses, f"{OVERVIEW}?sort=-kat"):
        assert page.goto(live_server.url + address).ok
        frame, system, own = (
            page.locator(each).first.bounding_box()
            for each in (".table-wrap", "th.system", "[aria-sort]")
        )
        edge = system["x"] + system["width"]
        cells = page.locator("tbody tr").first.locator("td:visible").all()
        assert any(abs(cell.bounding_box()["x"] - edge) < 2 for cell in cells), address
        assert edge - 2 < own["x"] < frame["x"] + frame["width"] - own["width"] + 2, address


def test_a_table_is_sorted_filtered_exported_and_compared_without_javascript(
    browser, live_server, entries
):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(live_server.url)
        page.get_by_role("link", name="Swahili").click()
        page.get_by_role("link", name="Date").click()
        assert names(page) == ["W" * 100, HEBREW, "Alpha"]
        page.get_by_label("Best per team").check()
        page.get_by_role("button", name="Apply").click()
        assert names(page) == [HEBREW, "Alpha"]

        with page.expect_download() as download:
            page.get_by_role("link", name="CSV").click()
        assert download.value.suggested_filename == "xmind-zero-shot-monolingual-swh.csv"
        assert HEBREW in download.value.path().read_text("utf-8-sig").splitlines()[1]

        for box in page.locator("[name=pick]").all():
            box.check()
        page.get_by_role("button", name="Compare two picks").click()
        assert f"a={entries[1].pk}&b={entries[0].pk}" in page.url
        verdict = page.locator(".verdict h2").inner_text()
        assert verdict == f"{HEBREW} and Alpha are too close to call in Swahili"
        assert page.locator(".forest circle").count() == 17


def test_a_phone_has_a_way_from_a_table_to_its_comparison(page, live_server, entries):
    link = page.get_by_role("link", name="Compare two entries")
    page.goto(live_server.url + SWAHILI)
    assert not link.is_visible()
    page.set_viewport_size(PHONE)
    link.click()
    assert page.url.endswith("/compare/xmind/?setting=zero-shot-monolingual&language=swh")


def test_the_keyboard_searches_and_opens_an_entry_whose_hebrew_runs_right_to_left(
    page, live_server, entries
):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    def direction(locator):
        return locator.evaluate("element => getComputedStyle(element).direction")

    page.goto(live_server.url + SWAHILI)
    tab_to("[name=q]")
    page.keyboard.type("צוות")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert names(page) == [HEBREW]
    assert direction(page.locator("tbody .system > a bdi")) == "rtl"
    tab_to("tbody .system > a")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert [direction(each) for each in page.locator(".description").all()] == ["rtl", "ltr"]
    assert page.locator(".quotes img").evaluate("image => image.naturalWidth") > 100


@pytest.mark.parametrize(("zone", "day"), [("Asia/Tokyo", "1 Jan 2031"), ("UTC", "31 Dec 2030")])
def test_a_day_is_the_readers_own(browser, live_server, entries, zone, day):
    Submission.objects.update(created_at="2030-12-31T20:48Z")
    with browser.new_context(timezone_id=zone) as context:
        page = context.new_page()
        page.goto(live_server.url + entries[0].get_absolute_url())
        assert page.locator(".lead time").inner_text() == day
