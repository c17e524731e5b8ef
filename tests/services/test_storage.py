"""Stored files are durable, and what nothing needs is cleared, in a folder and in a bucket."""

import os
import time
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from leaderboard import service_settings, storage
from leaderboard.domain import orphans
from leaderboard.models import Submission
from tests.support.builders import grid, submit, upload


@pytest.fixture
def bucket(s3, settings, monkeypatch):
    environment = s3.new_bucket()
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    where = service_settings.bucket(environment["POLYBOARD_S3_BUCKET"])
    settings.STORAGES = service_settings.storages(where, environment["POLYBOARD_S3_ENDPOINT"])


@pytest.fixture(params=["folder", pytest.param("bucket", marks=pytest.mark.slow)])
def either(request, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    if request.param == "bucket":
        request.getfixturevalue("bucket")


def store(content=b"content"):
    return storage.store("uploads", ContentFile(content)).name


def test_a_file_and_its_name_reach_the_disk_before_it_is_acknowledged(monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor).st_ino))

    path = storage.local_copy(store())

    assert {path.stat().st_ino, path.parent.stat().st_ino} <= set(flushed)


def test_a_disk_without_room_refuses_uploads_and_says_so(ranking, participant, settings, client):
    before = storage.names()
    settings.MIN_FREE_BYTES = 2**62

    with pytest.raises(storage.StorageFull, match="full, so nothing was taken"):
        upload(participant, ranking, grid(1))

    assert storage.names() == before
    assert not Submission.objects.exists()
    assert client.get(ranking.get_absolute_url(), follow=True).status_code == 200


def test_only_old_files_that_no_row_names_are_cleared(either, ranking, participant, monkeypatch):
    submit(participant, ranking, grid(1))
    needed = storage.names()
    orphan = store()

    orphans.clear()
    assert storage.names() == needed | {orphan}

    monkeypatch.setattr(orphans, "GRACE", timedelta(seconds=-5))
    MigrationRecorder.Migration.objects.update(applied=timezone.now() - timedelta(days=1))
    orphans.clear()
    assert storage.names() == needed


def test_a_new_database_clears_no_file_of_the_one_before(either, db, monkeypatch):
    earlier = store()
    MigrationRecorder.Migration.objects.update(applied=timezone.now() + timedelta(seconds=2))
    monkeypatch.setattr(orphans, "GRACE", timedelta(seconds=-5))

    orphans.clear()

    assert storage.names() == {earlier}


def test_local_leftovers_go_once_they_are_old(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    ages = {"tmp/new": 0, "tmp/old": 2, "compiled/used": 2, "compiled/unused": 31}
    for name, days in ages.items():
        (tmp_path / name / "part").mkdir(parents=True)
        os.utime(tmp_path / name, (0, time.time() - days * 86400))

    storage.clear_local_leftovers()

    assert sorted(path.name for path in tmp_path.glob("*/*")) == ["new", "used"]


@pytest.mark.slow
def test_a_buckets_local_copies_are_bounded(bucket, settings):
    settings.MAX_CACHE_BYTES = 2500
    names = [store(bytes([n]) * 1000) for n in range(4)]

    for n in (0, 1, 2, 3, 0):
        assert storage.local_copy(names[n]).read_bytes() == bytes([n]) * 1000

    assert len(list(Path(settings.DATA_DIR, "cache").iterdir())) == 2
    storage.discard(names[0])
    with pytest.raises(storage.StorageUnavailable) as raised:
        storage.local_copy(names[0])
    assert isinstance(raised.value.__cause__, FileNotFoundError)
    assert storage.size(names[1]) == 1000
