"""From a data set to a ranked baseline and a downloaded pack, as docs/packs.md tells it."""

import shlex
import shutil
from zipfile import ZipFile

import pytest

from scoring.kits import open_pack
from tests.support.browser import log_in, serious_violations
from tests.support.files import contents, zipped
from tests.support.packs import polyboard, prepare_allocation

SLUG = "mevaker-allocation"


@pytest.mark.slow
def test_a_pack_goes_from_the_organiser_to_a_ranked_entry(site, page, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    prepared = prepare_allocation(folder)
    assert prepared.manifest["checksum"] in site.run("import-gold", SLUG, prepared.gold).stdout
    password, token = site.add_user("ada", "--organiser")
    site.start()
    log_in(page, site.url, "ada", password)

    page.goto(f"{site.url}/console/test-sets/1/")
    page.get_by_role("link", name="Manage the pack").click()
    (folder / "both.zip").write_bytes(zipped(contents(prepared.out)))
    page.set_input_files("[name=file]", folder / "both.zip")
    page.fill("[name=terms]", "For research.")
    page.get_by_role("button", name="Save").click()
    assert "holds the private side" in page.get_by_role("alert").inner_text()
    page.set_input_files("[name=file]", shutil.make_archive(folder / "p", "zip", prepared.public))
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Participants can download").wait_for()
    assert serious_violations(page) == []

    page.goto(f"{site.url}/benchmarks/{SLUG}/")
    page.get_by_role("link", name="Get the input pack").click()
    page.get_by_text("For research.").wait_for()
    assert serious_violations(page) == []
    page.get_by_role("button", name="Accept these terms").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the pack").click()
    with ZipFile(download.value.path()) as archive:
        archive.extractall(folder / "mine")
    assert open_pack(folder / "mine").checksum == prepared.manifest["checksum"]

    done = polyboard(
        "baseline", SLUG, "tfidf", "--pack", folder / "mine", "--out", folder / "entry"
    )
    _, *submit = shlex.split(done.stdout.splitlines()[-1])
    site.run(*submit, "--url", site.url, "--token", token)
    with site.client() as client:
        [row] = client.get(f"/api/v1/benchmarks/{SLUG}/default/heb/").json()["results"]
    assert (row["rank"], row["name"]) == (1, "tfidf baseline")
    assert row["metrics"]["krc"]["mean"] > 0.85
