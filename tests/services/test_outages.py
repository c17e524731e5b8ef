"""While a service is down nothing is lost, and work resumes within a minute of its return."""

import resource
import socket
from contextlib import contextmanager

import psutil
import pytest
from django.core.cache import CacheHandler
from redis import Redis

from leaderboard import service_settings
from leaderboard.breaker import Breaker
from tests.support.contest import SUBMISSIONS, Audit
from tests.support.sites import wait_for
from tests.support.stacks import Embedded, OnServices


def readiness(site):
    with site.client() as client:
        return client.get("/readyz").json()


def health(site):
    with site.client() as client:
        return client.get("/healthz").status_code


@pytest.fixture
def stack(site, postgres, redis, s3):
    site.environment |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    site.environment |= s3.new_bucket()
    stack = OnServices(site)
    stack.start()
    wait_for(lambda: readiness(site)["ready"] and stack.children())
    return stack


@pytest.mark.slow
def test_an_upload_goes_through_redis(site, redis):
    site.environment["REDIS_URL"] = redis.url
    contest = Embedded(site).contest
    site.start("--no-worker")

    address = contest.send("Through Redis")
    assert Redis.from_url(redis.url).llen("celery") > 0
    assert contest.read(address)["status"] == "queued"
    assert readiness(site).items() >= {"ready": False, "workers": 0, "due_runs": 1}.items()

    site.spawn(*site.command, "worker")
    contest.wait_until_ranked()
    assert contest.audit() == Audit(runs=1)


def test_the_cache_waits_once_for_a_frozen_redis_and_then_uses_memory(redis, caplog, monkeypatch):
    monkeypatch.setattr("leaderboard.redis_cache._breaker", breaker := Breaker(pause_seconds=60))
    cache = CacheHandler(service_settings.caches(redis.url))["default"]
    cache.set("kept", "Redis")

    with redis.frozen():
        cache.set("tries", 1)
        assert (cache.incr("tries"), cache.get("kept")) == (2, None)
    assert len(caplog.records) == 1

    breaker.worked()
    assert cache.get("kept") == "Redis"


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["stopped", "frozen"])
def test_uploads_and_pages_do_without_redis(stack, redis, fault):
    contest = stack.contest
    with getattr(redis, fault)():
        for number in range(3):
            assert contest.post(f"Without Redis {number}").status_code == 202
            assert contest.page_is_up()
        assert health(stack.site) == 200
        wait_for(lambda: not readiness(stack.site)["broker"])
        # Beat meets it too: while it connects, or while it sends.
        complaints = ("beat: Connection error", "Message Error")
        wait_for(lambda: sum(len(contest.log_lines(each)) for each in complaints) >= 3)

    contest.send("With Redis again")
    contest.wait_until_ranked()
    assert contest.audit() == Audit(runs=4)
    assert wait_for(lambda: readiness(stack.site)["ready"])


@pytest.mark.slow
def test_an_emptied_redis_loses_nothing(stack, redis):
    [worker] = stack.workers()
    worker.kill()
    stack.contest.send("Its wake-up is lost")

    Redis.from_url(redis.url).flushall()
    stack.revive()
    stack.contest.wait_until_ranked()
    Redis.from_url(redis.url).flushall()  # Now under a running worker
    stack.contest.send("After that")

    stack.contest.wait_until_ranked()
    assert stack.contest.audit() == Audit(runs=2)


@pytest.mark.slow
def test_postgresql_crashes_in_mid_run(stack, postgres):
    contest = stack.contest
    _, child = stack.hold_in_mid_run("Before")

    with postgres.stopped():
        child.resume()
        refusal = contest.post("During")
        assert refusal.status_code == 503
        assert "database" in refusal.json()["errors"][0]
        wait_for(lambda: health(stack.site) == 503)
        assert readiness(stack.site)["database"] is False
        wait_for(lambda: contest.log_lines("A task broke off"))

    assert contest.post("After").status_code == 202
    contest.wait_until_ranked()
    assert contest.audit() == Audit(runs=2)


@pytest.mark.slow
def test_an_unreachable_bucket_refuses_uploads_and_fails_no_run(stack, s3):
    contest = stack.contest
    [worker] = stack.workers()
    worker.kill()
    contest.send("Before")

    with s3.frozen():
        stack.revive()
        refusal = contest.post("During")
        assert refusal.status_code == 503
        assert "nothing was taken" in refusal.json()["errors"][0]
        assert contest.page_is_up()
        assert health(stack.site) == 503
        wait_for(lambda: contest.log_lines("job put back: The storage cannot be reached"))

    contest.send("After")
    contest.wait_until_ranked()
    assert contest.audit() == Audit(runs=2)


@contextmanager
def writes_fail_beyond(size, pid):
    """The kernel then fails a longer file's writes, as it does on a full disk."""
    process = psutil.Process(pid)
    usual = process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    yield
    process.rlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="It needs Linux's prlimit")
def test_an_upload_that_does_not_arrive_whole_is_never_acknowledged(site):
    site.environment["POLYBOARD_MAX_UPLOAD_BYTES"] = str(5 * 1024**2)
    contest = Embedded(site).contest
    site.start()
    token = contest.tokens[0]

    def request_head(length):
        return (
            f"POST {SUBMISSIONS} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Token {token}\r\n"
            f"Content-Type: multipart/form-data; boundary=x\r\nContent-Length: {length}\r\n\r\n"
        ).encode()

    # The server itself spools the larger body, and Django the smaller.
    for size in (400_000, 3_000_000):
        with writes_fail_beyond(300_000, site.server.pid), site.client(token) as client:
            fields, file = {"benchmark": "xmind", "name": "Full"}, ("swh_zs_mono.txt", b"1" * size)
            refusal = client.post(SUBMISSIONS, data=fields, files={"file": file})
            assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "10")
            assert "storage is full" in refusal.json()["errors"][0]
            assert contest.page_is_up()

    parts = {'"benchmark"': b"xmind", '"name"': b"Cut off"}
    parts['"file"; filename="swh_zs_mono.txt"'] = contest.files[0]
    half = b"".join(
        f"--x\r\nContent-Disposition: form-data; name={name}\r\n\r\n".encode() + value + b"\r\n"
        for name, value in parts.items()
    )
    with socket.create_connection(("127.0.0.1", site.port)) as connection:
        connection.sendall(request_head(2 * len(half)) + half)
    with socket.create_connection(("127.0.0.1", site.port)) as connection:
        connection.sendall(request_head(10**9))
        reply = connection.makefile("rb").read()
    assert reply.startswith(b"HTTP/1.1 413")
    assert b"over the limit of 5 MB" in reply

    contest.send("Whole")
    contest.wait_until_ranked()
    assert contest.audit() == Audit(runs=1)
    assert len(list((site.data / "files/uploads").iterdir())) == 1
