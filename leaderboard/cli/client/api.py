"""Calls a site's API, and sees a request through short outages."""

import ssl
import time
from typing import Any

import click
import httpx

from scoring.errors import Refusal, shown

RETRY_SECONDS = (0.5, 1, 2, 4, 8, 15, 30)
LOOPBACK = ("127.0.0.1", "localhost", "::1")
# The fields whose options go by another name.
OPTIONS = {"paper_url": "--paper", "code_url": "--code", "declarations": "--declare"}


class ApiRefusal(Refusal):
    def __init__(self, status: int, problems: list[str]) -> None:
        super().__init__(*(shown(_naming_option(problem), 2000) for problem in problems))
        self.status = status


def _naming_option(problem: str) -> str:
    field, colon, rest = problem.partition(": ")
    return OPTIONS.get(field, field) + colon + rest


def _trusted_authorities(url: str) -> ssl.SSLContext:
    """httpx would ignore SSL_CERT_FILE wherever it is told to ignore proxies."""
    try:
        return httpx.create_ssl_context(trust_env=url.lower().startswith("https:"))
    except OSError as error:
        raise Refusal(f"SSL_CERT_FILE names no file of certificates: {error}") from None


class Api:
    def __init__(self, url: str, token: str) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/api/v1")
        try:
            self.http = httpx.Client(
                base_url=f"{self.url}/api/v1/",
                headers={"Authorization": f"Token {token.strip().removeprefix('Token ')}"},
                timeout=httpx.Timeout(600, connect=10),
                verify=_trusted_authorities(self.url),
                trust_env=httpx.URL(self.url).host not in LOOPBACK,  # No proxy reaches those
            )
        except (httpx.InvalidURL, UnicodeError):
            raise click.UsageError("--url or --token holds characters that cannot be.") from None
        self.has_answered = False

    def call(self, method: str, route: str, **body: Any) -> Any:
        """The JSON reply. Every request that we make is safe to repeat."""
        trouble = ""
        for seconds in (0, *RETRY_SECONDS):
            if trouble:
                click.echo(f"{trouble} Trying again in {seconds:g} s.", err=True)
            time.sleep(seconds)
            try:
                reply = self.http.request(method, route, **body)
            except httpx.TransportError as error:
                trouble = f"Cannot reach {self.url}: {str(error).rstrip('.') or 'no answer'}."
                if not self.has_answered:
                    advice = "Is --url right, and the site running?"
                    if "CERTIFICATE_VERIFY_FAILED" in trouble:
                        advice = "If its certificate is from your own authority, set SSL_CERT_FILE."
                    raise Refusal(f"{trouble} {advice}") from None
                continue
            self.has_answered = True
            if reply.status_code < 500 and self._json(reply).get("code") != "throttled":
                return self._accepted(reply)
            trouble = " ".join(self._problems(reply))
        raise Refusal(f"{trouble} Run the same command again: it goes on where it stopped.")

    def _accepted(self, reply: httpx.Response) -> Any:
        if reply.is_success and (data := self._json(reply)):
            return data
        raise ApiRefusal(reply.status_code, self._problems(reply))

    def _problems(self, reply: httpx.Response) -> list[str]:
        if reply.is_redirect:
            return [f"{self.url} redirects to {reply.headers.get('location')}. Correct --url."]
        unknown = f"{self.url} answered with the status {reply.status_code}, and not as Polyboard."
        if self.http.base_url.path != "/api/v1/":
            unknown += " Give --url the site's address, without a page's path."
        return list(self._json(reply).get("errors") or [unknown])

    @staticmethod
    def _json(reply: httpx.Response) -> dict[str, Any]:
        try:
            data = reply.json()
        except ValueError:
            return {}
        return data if isinstance(data, dict) else {}
