"""`submit` trusts the authority in SSL_CERT_FILE, on loopback too."""

import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from leaderboard.cli.client.api import Api
from scoring.errors import Refusal
from tests.support.browser import require


class Greeter(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"hello": true}')


@pytest.fixture
def url(tmp_path):
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out own.pem -subj /CN=test"
    command = [require("OpenSSL", "openssl"), *request.split(), "-addext"]
    subprocess.run([*command, "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")
    with HTTPServer(("127.0.0.1", 0), Greeter) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_private_authority_is_asked_for_and_then_trusted(url, tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="your own authority, set SSL_CERT_FILE"):
        Api(url, "token").call("GET", "")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with pytest.raises(Refusal, match="SSL_CERT_FILE names no file"):
        Api(url, "token")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    assert Api(url, "token").call("GET", "") == {"hello": True}
