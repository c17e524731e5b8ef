"""The fast reader of zip members gives zipfile's bytes, or an error that counts as damage."""

import io
import random
import zipfile

import pytest

from scoring.files.archives import DAMAGE
from scoring.files.inflating import Inflated

RANDOM = random.Random(0)
TEXT = "".join(f"{RANDOM.random()}\n" for _ in range(40_000)).encode()


def archive_of(content, level=6, damage=bytes):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive:
        archive.writestr("member", content)
    archive = zipfile.ZipFile(io.BytesIO(damage(file.getvalue())))
    return archive, archive.getinfo("member")


@pytest.mark.parametrize("level", [0, 1, 9])
@pytest.mark.parametrize("content", [b"", b"1", bytes(3 << 20), TEXT], ids=len)
def test_reads_of_any_size_give_the_content_again_and_again(content, level):
    stream = Inflated(*archive_of(content, level))
    assert stream.read(4) == content[:4]
    for size in (999, 1 << 19, -1):
        stream.seek(0)
        parts = list(iter(lambda size=size: stream.read(size), b""))
        assert b"".join(parts) == content
        assert all(len(part) == size for part in parts[:-1])


@pytest.mark.parametrize("change", [-1, 1])
@pytest.mark.parametrize("field", ["file_size", "CRC"])
def test_a_directory_that_lies_is_damage(field, change):
    archive, info = archive_of(TEXT)
    setattr(info, field, getattr(info, field) + change)
    with pytest.raises(DAMAGE):
        Inflated(archive, info).read()


@pytest.mark.parametrize("kept", [0, 1, 200_000])
def test_a_stream_that_is_cut_off_is_damage(kept):
    archive, info = archive_of(TEXT)
    info.compress_size = kept
    with pytest.raises(DAMAGE):
        Inflated(archive, info).read()


def test_a_flipped_bit_is_damage():
    for place in range(40, 3000, 13):

        def flip(data, place=place):
            return data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :]

        with pytest.raises(DAMAGE):
            Inflated(*archive_of(TEXT[:9000], damage=flip)).read()
