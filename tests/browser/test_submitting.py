"""A participant's way through the site, in a real browser, with a real worker."""

import re

import pytest
from playwright.sync_api import expect

from tests.scoring.examples import workbook
from tests.support import builders, entries
from tests.support.browser import log_in, serious_violations
from tests.support.entries import CUT_SHORT, FIN, GOOD, SWH
from tests.support.files import write, zipped
from tests.support.sites import Site
from tests.support.xmind import SETTINGS, ZERO_SHOT

PATIENT = {"timeout": 120_000}


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        site.import_gold("xmind", builders.RANKING.gold())
        yield site.start().url


def sign_up(page, url, name):
    page.set_default_timeout(60_000)
    page.goto(f"{url}/submit/xmind/")
    page.get_by_role("main").get_by_role("link", name="Sign up").click()
    page.get_by_label("Username").fill(name)
    page.fill("[name=password1]", builders.PASSWORD)
    page.fill("[name=password2]", builders.PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.get_by_role("heading", name="Submit to xMIND").wait_for()


def choose(page, data, name="prediction.txt"):
    page.set_input_files("#id_file", {"name": name, "mimeType": "text/plain", "buffer": data})


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def expect_status(page, status):
    expect(page.locator("[data-status]")).to_have_text(status, **PATIENT)


def test_sign_up_upload_result_and_ranking(page, browser, url):
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    sign_up(page, url, "newcomer")
    choose(page, builders.RANKING.predictions(3))
    page.get_by_label("Language").select_option("kat")
    page.get_by_label("Setting").select_option("few-shot-bilingual")
    page.get_by_label("Seed", exact=True).fill("42")
    page.get_by_label("Name", exact=True).fill("מערכת <b>")
    assert serious_violations(page) == []
    press(page, "Submit")

    expect_status(page, "scored")
    seed, auc = page.get_by_role("region", name="Scores").locator("td").all_inner_texts()[:2]
    assert seed == "42"
    assert float(auc) > 0.9
    assert complaints == []
    page.get_by_role("link", name="See the ranking").click()
    expect(page).to_have_url(re.compile(f"{url}/benchmarks/xmind/few-shot-bilingual/kat/#s-"))
    with browser.new_context() as visitor:
        table = visitor.new_page()
        table.goto(page.url)
        expect(table.locator("tbody tr").first).to_contain_text(re.compile(f"<b>.*{auc}", re.S))

    page.goto(f"{url}/submit/xmind/")
    to_earlier = page.get_by_role("link", name="add the files to it")
    expect(to_earlier).to_be_hidden()
    page.get_by_label("Name", exact=True).fill("מערכת <B> ")
    to_earlier.click()
    expect(page.get_by_role("heading", name="Add files")).to_be_in_viewport()


@pytest.mark.slow
def test_a_dropped_upload_of_a_grid_with_a_broken_file_ends_complete_and_ranked(
    page, url, tmp_path
):
    files = entries.full_entry()
    folder = write(tmp_path / "entry", files | {SWH: CUT_SHORT, "train.log": b"loss"})
    sign_up(page, url, "whole")
    page.set_input_files("#id_folder", folder)
    page.get_by_label("Name", exact=True).fill("Whole entyr")
    requests = []

    def drop_after_two(route):
        requests.append(route.request.url)
        return route.abort() if len(requests) > 2 else route.continue_()

    page.route("**/runs/", drop_after_two)
    press(page, "Submit")
    expect(page.get_by_role("alert")).to_contain_text("connection dropped", **PATIENT)

    page.unroute("**/runs/")
    page.reload()
    page.set_input_files("#id_folder", folder)
    page.get_by_label("Name", exact=True).fill("Whole entry")
    resent = []
    page.on("request", lambda each: each.url.endswith("/runs/") and resent.append(each))
    press(page, "Submit")
    expect_status(page, "partly scored")
    assert len(resent) == 4  # 75 of 168 files had arrived, and a request takes 25
    expect(page.get_by_role("heading", level=1)).to_have_text("Whole entry")
    expect(page.locator("[data-summary]")).to_contain_text("167 scored, 1 rejected")
    expect(page.locator("#passed-over")).to_contain_text("entry/train.log was passed over")
    assert serious_violations(page) == []

    choose(page, files[SWH], "swh_zs_mono_1.txt")
    press(page, "Add to this submission")
    expect(page.locator(".seed.scored")).to_have_count(168, **PATIENT)
    expect_status(page, "scored")
    for setting in SETTINGS:
        [row] = page.request.get(f"{url}/api/v1/benchmarks/xmind/{setting}/all/").json()["results"]
        assert (row["rank"], row["name"], row["seeds"]) == (1, "Whole entry", 3)
    page.get_by_role("banner").get_by_role("link", name="My submissions").click()
    expect(page.locator("tbody tr")).to_have_count(1)


@pytest.mark.slow
def test_a_check_asks_its_question_and_is_entered_without_a_new_upload(page, url):
    sign_up(page, url, "careful")
    choose(page, entries.from_zero(GOOD), "tha_fs_mono.txt")
    page.get_by_label("Name", exact=True).fill("From zero")
    press(page, "Check only")
    see_places = expect(page.locator(".places"))
    see_places.to_contain_text("tha_fs_mono.txt → tha, few-shot-monolingual, seed 1", **PATIENT)
    page.get_by_role("radio", name="Scores: one for each").check()
    press(page, "Go on")
    page.get_by_text("Change how files are read").click()
    page.get_by_label("tha_fs_mono.txt").check()
    page.get_by_role("radio", name="Ranks").check()
    press(page, "Check them again")
    expect(page.locator(".places")).to_contain_text("read as ranks", **PATIENT)
    press(page, "Enter 1 valid file")
    expect_status(page, "scored")
    assert float(page.locator(".seed.scored").inner_text().split()[-1]) > 0.7


@pytest.mark.slow
def test_a_refused_form_keeps_its_files_and_text_and_the_sample_scores(page, url):
    sign_up(page, url, "hasty")
    press(page, "Use the sample")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Sample")
    page.get_by_label("Paper", exact=True).fill("ftp://example.org/paper")
    press(page, "Submit")
    expect(page.get_by_role("alert")).to_contain_text("Paper: Give a link that starts with http")
    page.get_by_label("Paper", exact=True).fill("")
    page.get_by_label("Language").select_option("")
    press(page, "Submit")
    expect(page.get_by_role("alert")).to_contain_text("it names no language")
    page.get_by_label("Language").select_option("som")
    press(page, "Submit")
    expect_status(page, "scored")

    page.goto(f"{url}/submit/xmind/")
    press(page, "Use the sample")
    namesake = page.get_by_text("already has a submission of this name")
    expect(namesake).to_be_visible()
    choose(page, GOOD, "mine.txt")
    expect(namesake).to_be_hidden()


@pytest.mark.slow
def test_what_the_sample_filled_in_goes_with_it(page, url):
    sign_up(page, url, "sampler")
    press(page, "Use the sample")
    expect(page.get_by_label("Language")).to_have_value("swh")
    page.get_by_label("Name", exact=True).fill("Mine")
    choose(page, GOOD, "tr.txt")
    for label in ("Language", "Setting"):
        expect(page.get_by_label(label)).to_have_value("")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Mine")


@pytest.mark.slow
def test_the_form_shows_where_files_land_before_they_are_sent(page, url, tmp_path):
    sign_up(page, url, "wary")
    landing = page.locator("[data-landing]")
    choose(page, GOOD, "<b>pred_fin.txt")
    expect(landing).to_contain_text("No file placed yet")
    page.get_by_label("Language").select_option("swh")
    page.get_by_label("Setting").select_option("few-shot-bilingual")
    expect(landing).to_contain_text("pred_fin.txt → Finnish (fin) · Few-shot, bilingual · seed 1")
    expect(landing).to_contain_text("names the language fin, so swh was not used")

    choose(page, workbook(A=[[1, "[1,2]"]]), "swh_zs_mono_seed3.xlsx")
    expect(landing).to_contain_text("seed3.xlsx → Swahili (swh) · Zero-shot, monolingual · seed 3")

    mixed = write(tmp_path / "mixed", {"swh/seed1.txt": GOOD, "old/swh/seed7.txt": GOOD})
    page.set_input_files("#id_folder", mixed)
    expect(landing.locator("li")).to_contain_text(["differ in “old”", "seed1.txt", "seed7.txt"])
    expect(page.locator("[data-drop]")).to_contain_text("replaces your earlier choice of swh_zs")

    packed = write(tmp_path / "packed", {"swh/seed1.txt": GOOD, "old.zip": zipped({SWH: GOOD})})
    page.set_input_files("#id_folder", packed)
    expect(landing.locator("summary")).to_contain_text("1 of 2 files placed, in 1 track; 1 archive")
    landing.locator("li", has_text="old.zip").get_by_text("Leave out").click()
    expect(landing.locator("summary")).to_have_text("1 of 2 files placed, in 1 track; 1 left out")

    six = write(tmp_path / "six", {f"seed{n}.txt": GOOD for n in range(6)})
    page.set_input_files("#id_folder", six)
    expect(landing.locator("summary")).to_contain_text("5 seeds")
    landing.get_by_text("Leave out").first.click()
    expect(landing.locator("summary")).to_have_text("5 of 6 files placed, in 1 track; 1 left out")
    press(page, "Put back")
    expect(landing.locator("summary")).to_contain_text("5 seeds")
    landing.get_by_text("Leave out").evaluate_all("all => all.slice(0, 2).map((x) => x.click())")
    expect(landing.locator("summary")).to_have_text("4 of 6 files placed, in 1 track; 2 left out")

    twins = {f"{code}/fold{n}/preds.txt": GOOD for code in ("vie", "tha") for n in "ab"}
    page.set_input_files("#id_folder", write(tmp_path / "twins", twins))
    expect(landing.locator("summary")).to_contain_text("4 with the track and seed of another")
    expect(landing.get_by_text("× preds.txt")).to_have_count(0)  # It would leave no file

    files = {f"vie/{seed}/{name}.txt": GOOD for seed in (1, 2) for name in ("dev", "test")}
    files |= {"tha/seed10.txt": GOOD, "tha/seed2.txt": GOOD, "tha/train.log": b"Done"}
    page.set_input_files("#id_folder", write(tmp_path / "entry", files))
    expect(landing.locator("summary")).to_contain_text(
        "2 of 7 files placed, in 1 track; 4 with the track and seed of another; 1 passed over"
    )
    expect(landing.locator("li")).to_contain_text(["keep one file", "seed 2", "seed 10"])
    expect(landing.locator("li").last).to_have_text("entry/tha/train.log is passed over")
    assert serious_violations(page) == []
    assert page.request.get(f"{url}/api/v1/submissions/").json()["count"] == 0

    landing.locator("li", has_text="1/dev.txt").get_by_text("Leave out 2 × dev.txt").click()
    expect(landing.locator("summary")).to_contain_text("4 of 7 files placed, in 2 tracks")
    landing.locator("li", has_text="seed10.txt").get_by_text("Leave out").click()
    page.get_by_label("Name", exact=True).fill("Weeded")
    press(page, "Check only")
    expect_status(page, "valid")
    sent = ["entry/tha/seed2.txt", "entry/vie/1/test.txt", "entry/vie/2/test.txt"]
    assert sorted(page.locator(".places bdi").all_inner_texts()) == sent

    choose(page, GOOD, "tha_fs_bi.txt")
    expect(landing).to_contain_text("names no seed, and may be meant for seed 2")
    page.locator("[data-upload] [type=submit]").click()
    expect(page.locator("[data-problems]")).to_contain_text("names no seed")
    expect(landing.locator("li")).to_be_hidden()
    press(page, "Enter 3 valid files")
    expect_status(page, "scored")
    page.select_option("[name=setting]", "few-shot-bilingual")
    choose(page, GOOD, "vie.txt")
    expect(landing.locator("summary")).to_contain_text("1 for a cell that is filled already")
    page.set_input_files("#id_folder", tmp_path / "entry")
    strays = landing.locator("li", has_text="filled by another file")
    expect(strays).to_contain_text(["1/dev.txt", "2/dev.txt"])
    expect(strays.get_by_text("Leave out 2 × dev.txt")).to_have_count(2)

    (tmp_path / "entry/tha/seed10.txt").rename(tmp_path / "entry/notes.md")
    for seed in (1, 2):
        (tmp_path / f"entry/vie/{seed}/dev.txt").unlink()
    page.set_input_files("#id_folder", tmp_path / "entry")
    press(page, "Add to this submission")
    expect(page.locator("[data-problems] li")).to_have_text([re.compile("Nothing was added")])


@pytest.mark.slow
def test_a_filled_form_outlasts_a_new_login_in_another_tab(page, url):
    sign_up(page, url, "returns")
    choose(page, GOOD, "swh_zs_mono.txt")
    page.get_by_label("Name", exact=True).fill("Kept")
    page.context.clear_cookies()
    press(page, "Check only")
    expect(page.get_by_role("alert")).to_contain_text("You are logged out")
    log_in(page.context.new_page(), url, "returns", builders.PASSWORD)
    press(page, "Check only")
    expect_status(page, "valid")


@pytest.mark.slow
def test_a_folder_can_be_dropped(page, url, tmp_path):
    folder = write(tmp_path / ZERO_SHOT, {"vie/1.txt": GOOD, ".DS_Store": b""})
    sign_up(page, url, "dropper")
    box = page.locator("[data-drop]").bounding_box()
    drag = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": drag}
        devtools.send("Input.dispatchDragEvent", event)
    expect(page.locator("[data-chosen]")).to_contain_text(f"{ZERO_SHOT}/vie/1.txt")


@pytest.mark.slow
def test_a_folder_is_scored_without_javascript(browser, url, tmp_path):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        sign_up(page, url, "plain")
        page.set_input_files("#id_folder", write(tmp_path, {SWH: GOOD, FIN: CUT_SHORT}))
        page.get_by_label("Name", exact=True).fill("No script")
        press(page, "Submit")
        expect_status(page, "partly scored")
        expect(page.locator("[data-summary]")).to_contain_text("1 scored, 1 rejected")


@pytest.mark.slow
def test_the_page_of_the_api_needs_no_other_site(page, url):
    asked, complaints = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(f"{url}/api/v1/docs/")
    expect(page.locator('[data-path="/api/v1/submissions/{id}/runs/"]')).to_be_visible(**PATIENT)
    assert complaints == []  # Later, Swagger UI warns of its own file field
    page.locator('.opblock-post [data-path="/api/v1/submissions/"]').click()
    press(page, "Try it out")
    assert serious_violations(page) == []
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    assert serious_violations(page) == []
    assert [each for each in asked if not each.startswith((url, "data:"))] == []


@pytest.mark.slow
def test_the_page_of_the_api_submits_with_the_fields_that_were_filled_in(page, url):
    sign_up(page, url, "explorer")
    page.goto(f"{url}/api/v1/docs/")
    page.locator('.opblock-post [data-path="/api/v1/submissions/"]').click()
    press(page, "Try it out")
    page.get_by_label("benchmark", exact=True).fill("xmind")
    page.get_by_label("name", exact=True).fill("Tried out")
    page.locator("input[type=file]").set_input_files(
        {"name": "swh_zs_mono.txt", "mimeType": "text/plain", "buffer": GOOD}
    )
    with page.expect_response(f"{url}/api/v1/submissions/") as sent:
        press(page, "Execute")
    entry = sent.value.json()
    assert sent.value.status == 202, entry
    assert (entry["check_only"], entry["deterministic"]) == (False, False)
    assert [run["seed"] for run in entry["runs"]] == [1]
