"""A whole site in processes of its own, run by the `polyboard` command as a user would."""

import atexit
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Self, TypeVar

import httpx
import psutil

T = TypeVar("T")

ROOT = Path(__file__).parents[2]
POLYBOARD = (sys.executable, "-m", "leaderboard")
NOT_INHERITED = ("POLYBOARD_", "DJANGO_", "AWS_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")


@cache
def _own_ports() -> Iterator[int]:
    """Below those that the kernel hands to connections, and apart from other test workers'."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(20_000 + worker, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)))
    return iter(random.SystemRandom().sample(ports, len(ports)))


def free_port() -> int:
    """One that stays free until its server has started, and while that is down."""
    for port in _own_ports():
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is left")


def wait_for(condition: Callable[[], T], seconds: float = 60) -> T:
    """The first true value of a function."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"not within {seconds} s"
        time.sleep(0.1)
    return value


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Site:
    def __init__(self, folder: Path | str, **environment: str) -> None:
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "serve.log"
        self.command: Sequence[str] = POLYBOARD
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)
        } | {"POLYBOARD_DATA": str(self.folder / "data"), **environment}
        self.processes: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def data(self) -> Path:
        return Path(self.environment["POLYBOARD_DATA"])

    def run(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        return self._run([*self.command, *map(str, arguments)], check=check)

    def inside(self, *arguments: object) -> str:
        """The output of a command of `tests.support.inside`, run with this site's settings."""
        self._skip_first_migration()
        command = [sys.executable, "-m", "tests.support.inside", *map(str, arguments)]
        return self._run(command, cwd=ROOT).stdout

    def import_gold(
        self, benchmark: str, gold: bytes, *options: object
    ) -> subprocess.CompletedProcess[str]:
        self._skip_first_migration()
        path = self.folder / "gold.txt"
        path.write_bytes(gold)
        return self.run("import-gold", benchmark, path, *options)

    def add_user(self, name: str, *options: object) -> tuple[str, str]:
        """Its password and its API token."""
        self._skip_first_migration()
        first, *_, token = self.run("add-user", name, *options).stdout.splitlines()
        return first.split()[-1], token

    def start(self, *options: str) -> Self:
        self._skip_first_migration()
        self.server = self.spawn(*self.command, "serve", "--port", str(self.port), *options)
        return self.wait_until_up()

    def wait_until_up(self, seconds: float = 120) -> Self:
        wait_for(self._is_up, seconds)
        return self

    def spawn(self, *command: str, **environment: str) -> "subprocess.Popen[bytes]":
        """Start a process of this site, which writes to its log and ends with it."""
        with self.log.open("a") as log:
            process = subprocess.Popen(
                command,
                env=self.environment | environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        self.processes.append(process)
        return process

    def descendants(self, argument: str = "") -> list[psutil.Process]:
        """The site's living processes: all, or those with this argument in their command line."""
        found = []
        for process in self.processes:
            with suppress(psutil.NoSuchProcess):
                if process.poll() is None:
                    found += [top := psutil.Process(process.pid), *top.children(recursive=True)]
        return [each for each in found if is_alive(each) and _has_argument(each, argument)]

    def stop(self) -> None:
        everything = self.descendants()
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
        for straggler in everything:  # A test may have frozen one
            with suppress(psutil.NoSuchProcess):
                straggler.kill()

    def client(self, token: str | None = None) -> httpx.Client:
        headers = {"Authorization": f"Token {token}"} if token else {}
        # Without `verify`, each client would spend long on loading certificates that it never uses.
        return httpx.Client(
            base_url=self.url, headers=headers, timeout=60, trust_env=False, verify=False
        )

    def _run(
        self, command: list[str], *, check: bool = True, cwd: Path | None = None
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            command, env=self.environment, cwd=cwd, capture_output=True, text=True, timeout=300
        )
        assert not (check and done.returncode), done.stderr
        return done

    def _is_up(self) -> bool:
        assert self.server.poll() is None, self.log.read_text()
        try:
            with self.client() as client:
                return client.get("/healthz").status_code == 200
        except httpx.TransportError:
            return False

    def _skip_first_migration(self) -> None:
        is_plain = self.command == POLYBOARD and "DATABASE_URL" not in self.environment
        if is_plain and not self.data.exists():
            self.data.mkdir(mode=0o700)
            shutil.copy(_migrated_database(), self.data)


def _has_argument(process: psutil.Process, argument: str) -> bool:
    with suppress(psutil.NoSuchProcess):
        return not argument or argument in process.cmdline()
    return False


@cache
def _migrated_database() -> Path:
    site = Site(tempfile.mkdtemp(prefix="polyboard-test-"))
    atexit.register(shutil.rmtree, site.folder, ignore_errors=True)
    site.data.mkdir()
    site.inside("migrate")
    return site.data / "site.sqlite3"
