"""Gold, as an organiser sends it in the console."""

import html

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.support.builders import drain
from tests.support.xmind import ZERO_SHOT

FORM = {"labels": "held-out", "low": 0, "high": 1, "languages": "swh", "settings": ZERO_SHOT}


def send(console, slug, gold, name="gold.txt", **fields):
    data = FORM | fields | {"file": SimpleUploadedFile(name, gold)}
    return console.post(reverse("console-import", args=[slug]), data)


def preview(console, *arguments, **fields):
    address = send(console, *arguments, **fields).url
    drain()
    return html.unescape(console.get(address).text)


def act(console, test_set, action):
    address = reverse("console-test-set-act", args=[test_set.pk])
    return console.post(address, {"action": action}, follow=True)
