"""Pages that follow work, while the test decides when it is done."""

from django.urls import reverse
from playwright.sync_api import expect

from leaderboard.domain import queue
from leaderboard.models import Job, TestSet
from tests.scoring.examples import npz
from tests.support import builders
from tests.support.browser import log_in, serious_violations
from tests.support.entries import GOOD, SWH, from_zero
from tests.support.files import write
from tests.support.organising import hours_from_now


def test_a_half_given_answer_outlasts_the_updates(page, live_server, transactional_db):
    user = builders.make_user("asked")
    benchmark = builders.load_gold("xmind", builders.RANKING.gold())
    files = {f"{code}_zs_mono.txt": from_zero(GOOD) for code in ("swh", "fin", "kat")}
    submission = builders.upload(user, benchmark, files)
    builders.drain(Job.objects.exclude(run__track__language="kat"))
    log_in(page, live_server.url, "asked", builders.PASSWORD)
    page.goto(f"{live_server.url}/my/submissions/{submission.pk}/")
    page.get_by_label("fin_zs_mono.txt").uncheck()
    page.get_by_role("radio", name="Ranks").check()

    builders.drain()
    expect(page.locator("[data-status]")).to_have_text("rejected", timeout=30_000)
    expect(page.get_by_role("heading", name="3 files need an answer")).to_be_visible()
    expect(page.get_by_label("kat_zs_mono.txt")).not_to_be_checked()
    expect(page.get_by_role("radio", name="Ranks")).to_be_focused()
    assert serious_violations(page) == []
    with page.expect_navigation():
        page.get_by_role("button", name="Go on").click()
    assert [run.path for run in submission.runs.filter(read_as="ranks")] == ["swh_zs_mono.txt"]


def test_a_correction_for_no_file_keeps_its_choice(page, live_server, transactional_db):
    user = builders.make_user("asked")
    benchmark = builders.load_gold("xmind", builders.RANKING.gold())
    fields = {"read_as": "scores"}
    check = builders.submit(user, benchmark, {SWH: GOOD}, check_only=True, fields=fields)
    log_in(page, live_server.url, "asked", builders.PASSWORD)
    page.goto(f"{live_server.url}/my/submissions/{check.pk}/")
    page.get_by_text("Change how files are read").click()
    page.get_by_role("radio", name="Ranks").check()
    file, button = page.get_by_label(SWH), page.get_by_role("button", name="Check them again")
    expect(file).to_be_checked()

    file.uncheck()
    button.click()
    expect(file).to_be_focused()
    file.check()
    with page.expect_navigation():
        button.click()
    assert check.runs.get().read_as == "ranks"


def test_an_open_draft_tells_when_no_worker_is_running(page, live_server, transactional_db):
    builders.make_user("owner", is_superuser=True)
    draft = builders.read_gold("mevaker-allocation", builders.SIMILARITY.gold())
    TestSet.objects.update(status=TestSet.Status.READING)
    queue.add(Job.Kind.READ_GOLD, draft.benchmark, [{"test_set": draft}])
    log_in(page, live_server.url, "owner", builders.PASSWORD)
    page.goto(live_server.url + reverse("console-test-set", args=[draft.pk]))
    expect(page.get_by_text("no worker is running")).to_have_count(0)

    Job.objects.update(due_at=hours_from_now(-1))
    expect(page.get_by_text("no worker is running")).to_be_visible(timeout=30_000)


def test_a_mended_copy_is_added_beside_its_rejected_file(
    page, live_server, transactional_db, tmp_path
):
    user = builders.make_user("mender")
    benchmark = builders.load_gold("xmind", builders.RANKING.gold())
    old, unread = SWH.replace(".txt", ".npz"), npz(ids=[1, 2], scores=[0.5, 0.25])
    entry = builders.submit(user, benchmark, {f"entry/{old}": unread})
    log_in(page, live_server.url, "mender", builders.PASSWORD)
    page.goto(f"{live_server.url}/my/submissions/{entry.pk}/")
    page.set_input_files("#id_folder", write(tmp_path / "entry", {old: unread, SWH: GOOD}))
    expect(page.locator("[data-landing]")).to_contain_text("is passed over unless it has changed")
    expect(page.locator("[data-landing]")).not_to_contain_text("keep one")
    with page.expect_navigation():
        page.get_by_role("button", name="Add to this submission").click()
    builders.drain()
    assert entry.runs.get().status == "scored"

    page.reload()
    page.set_input_files("#id_folder", tmp_path / "entry")
    expect(page.locator("[data-landing]")).to_contain_text("filled already")
    with page.expect_navigation():
        page.get_by_role("button", name="Add to this submission").click()
    expect(page.locator("[data-summary]")).not_to_contain_text("not taken")
