"""A wrong setting stops the start and is named. Right ones pass Django's deployment checks."""

import re
import subprocess
import sys

import pytest

from leaderboard import service_settings
from tests.support.sites import ROOT, Site, free_port

TLS = {"POLYBOARD_URL": "https://board.example.org"}


@pytest.mark.parametrize(
    ("parse", "text", "advice"),
    [
        (service_settings.mail, "smtp:/mail.example.org:587", "should look like"),
        (service_settings.mail, "smtp+tls://me:12/hunter2@127.0.0.1:587", "%2F"),
        (service_settings.postgresql, "mysql://me:hunter2@127.0.0.1/db", "postgres://"),
        (service_settings.postgresql, "postgres://me:hunter2@127.0.0.1", "names no database"),
        (service_settings.postgresql, "postgres://me:hunter2/x@127.0.0.1/db", "%2F"),
        (service_settings.redis_url, "127.0.0.1:6379", "redis://"),
        (service_settings.redis_url, "redis://:hunter2@127.0.0.1/queue", "redis://host:6379/0"),
        (service_settings.mail, "http://me:hunter2@127.0.0.1", "smtp://"),
        (service_settings.origin, "board.example.org", "https://"),
        (service_settings.origin, "https://example.org/board", "no path"),
        (service_settings.proxy, "nginx", "address"),
        (service_settings.secret_key, "hunter2", "50 random characters"),
        (service_settings.bucket, "s3://bucket", "my-bucket/folder"),
    ],
)
def test_a_wrong_value_gets_advice_that_quotes_no_password(parse, text, advice):
    with pytest.raises(ValueError, match=advice) as raised:
        parse(text)
    assert "hunter2" not in str(raised.value)


def test_a_missing_library_gets_a_command_for_this_environment(monkeypatch):
    monkeypatch.setattr(service_settings, "find_spec", lambda _: None)
    with pytest.raises(ValueError, match=r"python\S* -m pip install 'psycopg\[binary\]'"):
        service_settings.postgresql("postgres://me@127.0.0.1/db")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("POLYBOARD_LEASE_SECONDS", "soon"),
        ("REDIS_URL", "127.0.0.1"),
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:{closed_port}/site"),
    ],
)
def test_a_wrong_setting_stops_the_start(tmp_path, name, value):
    site = Site(tmp_path, **{name: value.format(closed_port=free_port())})

    done = site.run("serve", "--port", site.port, check=False)

    assert done.returncode == 1
    assert name in done.stderr
    assert "Traceback" not in done.stderr
    assert "hunter2" not in done.stderr


def test_the_docs_list_every_setting(settings):
    source = (ROOT / "leaderboard/settings.py").read_text()
    read = set(re.findall(r"setting\(\s*[\"'](\w+)", source)) | {"POLYBOARD_DATA"}
    read |= {f"POLYBOARD_MAX_{limit.upper()}" for limit in vars(settings.LIMITS)}

    listed = re.findall(
        r"^\| `([A-Z][A-Z_3]+)` \|", (ROOT / "docs/deployment.md").read_text(), re.M
    )

    assert set(listed) == read


def test_the_deployment_checks_are_clean_behind_tls(tmp_path):
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level=WARNING"]

    done = subprocess.run(command, env=Site(tmp_path, **TLS).environment, capture_output=True)

    assert b"no issues (0 silenced)" in done.stdout, done.stderr.decode()


@pytest.mark.parametrize("kind", ["SESSION", "CSRF"])
def test_two_sites_on_one_host_keep_their_cookies_apart(tmp_path, kind):
    def cookie(folder):
        code = f"from leaderboard import settings; print(settings.{kind}_COOKIE_NAME)"
        (tmp_path / folder).mkdir(exist_ok=True)
        environment = Site(tmp_path / folder).environment
        return subprocess.check_output([sys.executable, "-c", code], env=environment, cwd=ROOT)

    assert cookie("one") == cookie("one") != cookie("other")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("proxy", "trusted"), [("127.0.0.1", True), ("127.0.0.2", False), ("", False)]
)
def test_only_the_configured_proxy_is_believed(tmp_path, proxy, trusted):
    settings = TLS | {"POLYBOARD_PROXY": proxy, "POLYBOARD_API_REQUESTS_PER_MINUTE": "1"}
    with Site(tmp_path, **settings).start("--no-worker") as site, site.client() as client:
        client.headers["Host"] = "board.example.org"
        plain = client.get("/", headers={"X-Forwarded-Proto": "http"})
        secure = client.get("/accounts/login/")
        refused = client.post("/accounts/login/", headers={"Origin": site.url})
        visits = [
            client.get("/api/v1/benchmarks/", headers={"X-Forwarded-For": visitor}).status_code
            for visitor in ("127.0.0.7", "127.0.0.8", "127.0.0.9, 127.0.0.8")
        ]

    assert f"listens on {site.url}/\nIts links lead to https://board." in site.log.read_text()
    assert plain.status_code == (301 if trusted else 200)
    assert site.log.read_text().count("none is redirected to HTTPS") == (not trusted)
    assert "work only at https://board.example.org" in refused.text
    assert visits == [200, 200 if trusted else 429, 429]
    assert "max-age" in secure.headers["Strict-Transport-Security"]
    assert "Secure" in secure.headers["Set-Cookie"]
    assert "unsafe" not in secure.headers["Content-Security-Policy"]


@pytest.mark.slow
@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_processes_that_start_together_migrate_once(tmp_path, database, request):
    with Site(tmp_path) as site:
        homes = [{}] * 3
        if database == "PostgreSQL":  # As containers, which share no folder
            site.environment["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
            homes = [{"POLYBOARD_DATA": str(tmp_path / str(n))} for n in range(3)]
        starts = [
            site.spawn(*site.command, "add-user", f"user{n}", **home)
            for n, home in enumerate(homes)
        ]

        assert [start.wait(120) for start in starts] == [0, 0, 0], site.log.read_text()
