"""NumPy's .npy files. The header is never trusted, and pickled objects are never loaded."""

import io
import math
import warnings
from collections.abc import Iterator
from itertools import chain
from tokenize import TokenError
from typing import Any

import numpy as np

from scoring.errors import Refusal
from scoring.files.archives import too_large
from scoring.files.source import Source
from scoring.files.tables import Block, Grid
from scoring.files.text import too_long


def read_npy(source: Source) -> Iterator[Block]:
    shape, by_column, dtype, start = _header(source)
    count = math.prod(shape)
    if count * dtype.itemsize > source.limits.file_bytes:
        raise too_large(f"{source.name}, by what its .npy header claims,", source.limits)
    shape = tuple(size for size in shape if size != 1)
    if len(shape) > 2:
        raise Refusal(f"{source.name} has the shape {shape}. Save an array of shape (n,).")
    width = shape[1] if len(shape) == 2 else 1
    if width * dtype.itemsize > source.limits.row_bytes:
        raise too_long(f"{source.name}, row 1", source)
    if not count:
        return
    pieces = _pieces(source, start, count * dtype.itemsize, width * dtype.itemsize)
    if by_column and width > 1:
        whole = np.frombuffer(b"".join(pieces), dtype).reshape(shape, order="F")
        parts = iter(np.array_split(whole, count // 50_000 + 1))
    else:
        parts = (np.frombuffer(piece, dtype).reshape(-1, width) for piece in pieces)
    line = 1
    for part in parts:
        try:
            columns = (part.astype(str) if dtype.kind == "S" else part).T.tolist()
        except (ValueError, SystemError):
            raise Refusal(f"{source.name} holds damaged text. Save numbers instead.") from None
        yield Grid(range(line, line + len(part)), columns)
        line += len(part)


def _header(source: Source) -> tuple[tuple[int, ...], bool, "np.dtype[Any]", int]:
    head = io.BytesIO(source.head(16384))
    formats = np.lib.format
    try:
        with warnings.catch_warnings(action="ignore"):
            is_first = formats.read_magic(head) == (1, 0)
            read = formats.read_array_header_1_0 if is_first else formats.read_array_header_2_0
            shape, by_column, dtype = read(head)
        if min(shape, default=0) < 0:
            raise ValueError("a negative size")
    except (ValueError, TypeError, SyntaxError, TokenError, RecursionError, MemoryError):
        raise Refusal(f"{source.name} has a damaged .npy header. Save it again.") from None
    if dtype.hasobject:
        raise Refusal(
            f"{source.name} holds pickled objects, which are never loaded because they can run "
            "code. Save one flat array of numbers (np.concatenate joins lists), or JSON Lines."
        )
    if dtype.kind not in "biufUS" or not dtype.itemsize:
        raise Refusal(f"{source.name} holds values of type {dtype.name}. Save plain numbers.")
    return shape, by_column, dtype, head.tell()


def _pieces(source: Source, start: int, size: int, row_size: int) -> Iterator[bytes]:
    """The data, in whole rows."""
    chunks = source.chunks()
    rest, found = b"", 0
    for chunk in chain([next(chunks)[start:]], chunks):
        found += len(chunk)
        if found > size:
            break
        rest += chunk
        if cut := len(rest) // row_size * row_size:
            yield rest[:cut]
            rest = rest[cut:]
    if found != size:
        raise Refusal(
            f"{source.name} holds {'less' if found < size else 'more'} data than its .npy header "
            f"claims ({size:,} bytes). It is cut off or damaged: save it again, as one array."
        )
