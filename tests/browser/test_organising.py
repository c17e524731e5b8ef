"""A benchmark's whole life in a real browser, with a real worker, and without a shell."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import log_in, serious_violations
from tests.support.builders import SIMILARITY
from tests.support.organising import REVERSED
from tests.support.sites import wait_for

PATIENT = {"timeout": 120_000}
DEFINITION = """
slug = "pairs"
title = "Sentence pairs"
languages = [{ code = "heb", name = "Hebrew", native = "עברית" }]
task = { kind = "similarity" }
"""


def press(page, name, role="button"):
    page.get_by_role("main").get_by_role(role, name=name, exact=True).click()


def see(page, text):
    expect(page.get_by_role("main")).to_contain_text(text, **PATIENT)


def import_gold(page, data, **fields):
    file = {"name": "gold.csv", "mimeType": "text/csv", "buffer": data}
    page.get_by_label("Gold file").set_input_files(file)
    for name, value in fields.items():
        page.fill(f"[name={name}]", value)
    press(page, "Upload and preview")


def send(site, token, name, skill):
    with site.client(token) as client:
        file = {"file": ("scores.csv", SIMILARITY.predictions(skill, system=len(name)))}
        return client.post(
            "/api/v1/submissions/", data={"benchmark": "pairs", "name": name}, files=file
        )


def systems(page):
    return page.locator("table.ranking tbody th > a").all_inner_texts()


@pytest.mark.slow
def test_from_definition_to_snapshot(browser, site):
    (password, north), (_, south) = site.add_user("north"), site.add_user("south")
    site.start()
    owner = re.search(r"Log in as (\S+) with the password (\S+)", site.log.read_text()).groups()
    with (
        browser.new_context(timezone_id="Asia/Tokyo") as organising,
        browser.new_context() as competing,
    ):
        page, team, complaints = organising.new_page(), competing.new_page(), []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        log_in(page, site.url, *owner)
        log_in(team, site.url, "north", password)
        table = f"{site.url}/benchmarks/pairs/default/heb/"

        define_and_import(page, site.url)
        entered = [("North good", north, 2), ("North wrong", north, -3), ("South", south, 1)]
        ids = [send(site, token, name, skill).json()["id"] for name, token, skill in entered]
        wait_for(lambda: team.goto(table) and len(systems(team)) == 3, 120)
        assert systems(team) == ["North good", "South", "North wrong"]

        prepare_a_correction(page)
        team.reload()
        assert systems(team) == ["North good", "South", "North wrong"]
        press(page, "Switch the tables")
        see(page, "This version is live")
        team.reload()
        assert systems(team) == ["North wrong", "South", "North good"]

        team.goto(f"{site.url}/my/submissions/{ids[0]}/")
        with team.expect_navigation():
            team.locator("button[name=final]").click()
        set_a_past_deadline(page)
        assert "closed on 16 May 2020, 11:59 UTC" in send(site, south, "Late", 1).text

        reveal(page)
        assert systems(page) == ["South", "North good"]
        expect(page.locator("td.move").first).to_contain_text("▲ 1")
        page.go_back()
        team.goto(site.url + freeze(page))
        assert systems(team) == ["South", "North good"]
        assert serious_violations(team) == []

        press(page, "Take down…", "link")
        expect(page.locator("option", has_text="South")).to_contain_text("GMT+9, id")

        press(page, "Log", "link")
        actions = page.locator("tbody th").all_inner_texts()
        gold = ["Switch gold", "Rescore", "Import gold", "Switch gold", "Import gold"]
        assert actions[:8] == ["Freeze snapshot", "Reveal", "Set schedule", *gold]
        assert complaints == []


def define_and_import(page, url):
    page.goto(f"{url}/console/")
    press(page, "Add a benchmark", "link")
    page.get_by_label("Definition, in TOML").fill(DEFINITION.replace("similarity", "likeness"))
    press(page, "Add the benchmark")
    see(page, "task.kind: Input should be")
    page.get_by_label("Definition, in TOML").fill(DEFINITION)
    press(page, "Add the benchmark")
    press(page, "Import gold", "link")
    import_gold(page, b"id,score\na,1\nb,?")
    see(page, "gold.csv, line 3")
    press(page, "Import another file", "link")
    import_gold(page, SIMILARITY.gold(), private_share="0.5")
    see(page, "with a chance of 50%")
    see(page, "Nothing has changed yet")
    press(page, "Make it live")
    see(page, "This version is live")


def prepare_a_correction(page):
    press(page, "Import a correction", "link")
    import_gold(page, REVERSED.gold())
    see(page, "3 stored runs will be rescored")
    press(page, "Rescore and compare")
    see(page, "2 of 3 entries would change place")
    expect(page.locator("#moves tbody tr").first).to_contain_text(
        re.compile("▲ 2.*North wrong", re.S)
    )
    assert serious_violations(page) == []


def set_a_past_deadline(page):
    press(page, "Competition", "link")
    page.get_by_label("Closes").fill("2020-05-15T23:59")
    page.get_by_label("Time zone").select_option(label="Anywhere on Earth (UTC−12)")
    press(page, "Save the dates")
    see(page, "16 May 2020, 20:59")  # In Tokyo
    assert serious_violations(page) == []


def reveal(page):
    page.get_by_label("I know that this is for good").check()
    press(page, "Reveal the final ranking")
    see(page, "It was revealed")
    press(page, "See the final ranking", "link")
    page.wait_for_url("**share=private")


def freeze(page):
    press(page, "Freeze a snapshot", "link")
    page.get_by_label("Title").fill("Official results")
    press(page, "Freeze a snapshot")
    return page.get_by_role("link", name="Official results").get_attribute("href", **PATIENT)
