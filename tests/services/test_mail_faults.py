"""Mail waits for a server that is down, gives up on a refused address, and delays no scoring."""

import socketserver
import threading

import pytest
from django.utils import timezone

from leaderboard.domain import queue
from leaderboard.jobs import runner
from leaderboard.models import Benchmark, Job
from tests.support.builders import drain
from tests.support.sites import free_port


class MailHandler(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.lower().startswith(b"data"):
                self.wfile.write(b"354 go on\r\n")
                self.server.delivered.append(b"".join(iter(self.rfile.readline, b".\r\n")))
            code = 550 if b"<gone@" in line else 450 if b"<busy@" in line else 250
            self.wfile.write(b"%d said\r\n" % code)


@pytest.fixture
def mail_server(settings):
    with socketserver.TCPServer(("127.0.0.1", 0), MailHandler) as server:
        server.delivered = []
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def queue_mail(*names):
    payloads = [{"subject": "Hello", "body": "", "to": [f"{name}@example.org"]} for name in names]
    queue.add(Job.Kind.MAIL, Benchmark.objects.first(), [{"payload": each} for each in payloads])


def test_a_refused_address_is_given_up_and_holds_up_no_other(db, mail_server):
    queue_mail("gone", "busy", "fine")

    drain()

    assert len(mail_server.delivered) == 1
    gone, busy = Job.objects.all()
    assert gone.failed
    assert "550" in gone.last_error
    assert not busy.failed
    assert busy.due_at > timezone.now()


def test_mail_waits_for_its_server_and_only_one_message_tries(db, mail_server, settings):
    settings.EMAIL_PORT = free_port()
    queue_mail("first", "second")
    rounds = runner.MAX_INTERRUPTIONS + 1

    for _ in range(rounds):
        drain()
        Job.objects.update(due_at=timezone.now())
    assert [job.attempt for job in Job.objects.owed()] == [rounds, 0]

    settings.EMAIL_PORT = mail_server.server_address[1]
    drain()
    assert len(mail_server.delivered) == 2
