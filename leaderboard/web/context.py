from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest

from leaderboard.domain import disclosure
from leaderboard.domain.organising import benchmarks
from leaderboard.domain.people import accounts
from leaderboard.models import TestSet


def site(request: HttpRequest) -> dict[str, Any]:
    """What the frame of every page shows. Each query runs only if a template asks."""
    viewer = getattr(request, "user", disclosure.VISITOR)
    onward = request.GET.get("next")  # Such as an invitation. allauth checks it before it follows
    return {
        "onward": f"?{urlencode({'next': onward})}" if onward else "",
        "site_csrf_cookie": settings.CSRF_COOKIE_NAME,
        "site_benchmarks": benchmarks.in_order(),
        "site_is_generated": TestSet.objects.filter(generated=True).exists,
        "site_takes_sign_ups": accounts.takes_sign_ups(),
        "site_approves_sign_ups": accounts.approves_sign_ups(),
        "site_sends_mail": settings.MAIL_IS_CONFIGURED,
        "site_secure_url": settings.SITE_URL if settings.BEHIND_TLS else "",
        "viewer_organises": lambda: disclosure.organised_by(viewer).exists(),
    }
