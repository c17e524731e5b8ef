"""Sentence vectors from a pretrained encoder. Only this module needs the `encoder` extra."""

import shlex
import sys
from collections import deque
from collections.abc import Sequence

import numpy as np

from scoring.arrays import Array
from scoring.errors import Refusal, shown
from scoring.kits.kit import Option, Progress

MODEL = Option(
    "model",
    "A Sentence Transformers model: its name, or its folder.",
    default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
_BATCH = 256


class Encoder:
    def __init__(self, model: str, progress: Progress) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            raise Refusal(
                f"This baseline needs a library that is missing ({error}). "
                f"Run: {shlex.quote(sys.executable)} -m pip install sentence-transformers"
            ) from None
        try:
            self._model = SentenceTransformer(model)
        except Exception as error:  # Its loaders and the hub's client have errors of many kinds.
            raise Refusal(
                f"The model “{shown(model, 200)}” cannot be loaded. Check its name and the "
                f"connection, or give its folder with --model. ({shown(error, 300)})"
            ) from None
        self._progress = progress
        # English recurs on every second track, while all languages at once would fill the memory.
        self._recent: deque[dict[str, Array]] = deque(maxlen=2)

    def vectors(self, texts: Sequence[str]) -> Array:
        """A unit vector for each text."""
        known = {text: old[text] for old in self._recent for text in texts if text in old}
        # Texts of like length go together, since a batch is padded to its longest.
        new = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
        report = self._progress("Encoding")
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            encoded = self._model.encode(batch, normalize_embeddings=True, show_progress_bar=False)
            known.update(zip(batch, encoded, strict=True))
            report((start + len(batch)) / len(new))
        self._recent.append(known)
        return np.stack([known[text] for text in texts])
