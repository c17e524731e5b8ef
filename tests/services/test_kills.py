"""Whichever process dies in mid-run, the upload ends with exactly one result."""

import signal

import pytest

from tests.support.contest import Audit
from tests.support.sites import is_alive, wait_for
from tests.support.stacks import Embedded, OnServices


@pytest.fixture
def embedded(site):
    site.environment["POLYBOARD_LEASE_SECONDS"] = "2"
    return Embedded(site)


@pytest.fixture
def on_services(site, postgres, redis, s3):
    site.environment |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    site.environment |= s3.new_bucket() | {"POLYBOARD_LEASE_SECONDS": "2"}
    return OnServices(site)


@pytest.fixture(params=["embedded", pytest.param("on_services", marks=pytest.mark.slow)])
def stack(request):
    stack = request.getfixturevalue(request.param)
    stack.start()
    return stack


@pytest.mark.slow
def test_the_child_the_worker_and_the_whole_site_are_killed_in_turn(stack):
    contest = stack.contest
    victims = {
        "child": lambda child: [child],
        "worker": lambda child: [child.parent(), child],
        "everything": lambda child: stack.site.descendants(),
    }
    for name, choose in victims.items():
        _, child = stack.hold_in_mid_run(name)
        assert contest.page_is_up()
        doomed = choose(child)
        for process in doomed:
            process.kill()
        wait_for(lambda doomed=doomed: not any(map(is_alive, doomed)))
        stack.revive()
        contest.wait_until_ranked()

    assert contest.audit() == Audit(runs=3)
    assert [line["attempt"] for line in contest.log_lines("job done") if line["run"]] == [2, 2, 2]
    allowance = contest.read("/api/v1/benchmarks/xmind/quota/")
    assert allowance["submissions_left"] == 10**5 + allowance["submissions_per_day"] - 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL, signal.SIGTERM])
@pytest.mark.slow
def test_no_process_outlives_serve(site, stop):
    site.start()
    wait_for(lambda: len(site.descendants()) == 3)
    family = site.descendants()

    site.server.send_signal(stop)

    wait_for(lambda: not any(map(is_alive, family)), 15)
    assert site.server.wait() == (-stop if stop == signal.SIGKILL else 0)
    assert "Traceback" not in site.log.read_text()
    assert {path.name for path in site.folder.iterdir()} == {"data", "serve.log"}


@pytest.mark.slow
def test_a_worker_that_was_thought_dead_stores_nothing(stack):
    contest = stack.contest
    _, child = stack.hold_in_mid_run("Two workers")
    sleeper = child.parent()

    def freeze_between_writes():
        # Frozen within a write, it would hold SQLite's lock, and no other worker could do a thing.
        sleeper.suspend()
        if stack.site.inside("writable").strip() == "True":
            return True
        sleeper.resume()
        return False

    wait_for(freeze_between_writes)
    stack.site.spawn(*stack.site.command, "worker")
    contest.wait_until_ranked()
    child.resume()
    sleeper.resume()

    assert wait_for(lambda: contest.log_lines("job overtaken"))[0]["attempt"] == 1
    assert contest.audit() == Audit(runs=1)


@pytest.mark.slow
def test_a_worker_that_is_asked_to_stop_finishes_its_run_and_takes_no_other(on_services):
    on_services.site.environment["POLYBOARD_LEASE_SECONDS"] = "60"
    on_services.start()
    contest = on_services.contest
    first, child = on_services.hold_in_mid_run("In hand")
    second = contest.send("Waiting")
    worker = child.parent()

    worker.terminate()
    wait_for(lambda: contest.log_lines("worker stops"))
    child.resume()

    wait_for(lambda: not is_alive(worker) and not is_alive(child))
    assert contest.read(first)["runs"][0]["status"] == "scored"
    assert contest.read(second)["status"] == "queued"
