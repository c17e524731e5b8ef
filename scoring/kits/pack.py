"""The loader: a pack's examples for a track."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, TypeVar

from scoring.api import Values, write_predictions
from scoring.errors import Refusal, listing, shown
from scoring.gold import Gold
from scoring.kinds import ReadAs
from scoring.kits import layout
from scoring.kits.examples import Article, Impression, Pair, Window
from scoring.kits.layout import Record
from scoring.kits.manifest import Manifest, read_manifest
from scoring.kits.unlabelled import unlabelled_gold

Example = TypeVar("Example", Article, Pair, Window)


class Pack:
    """An input pack whose files have been checked. `open_pack` makes one."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._manifest = folder, manifest
        self.benchmark = manifest.benchmark
        self.checksum = manifest.checksum
        self.tracks = tuple(manifest.tracks)  # Pairs of setting and language

    def examples(self, setting: str | None = None, language: str | None = None) -> Iterator[Any]:
        """The test items of a track, without labels. A lone track needs no naming."""
        setting, language = self._track(setting, language)
        if self._manifest.kind != "ranking":
            return self._plain(layout.TEST)
        mix = layout.TEST_MIX if layout.is_bilingual(setting) else None
        return self._impressions(layout.TEST, language, mix)

    def training(self, language: str | None = None, share: float | None = None) -> Iterator[Any]:
        """The labelled training items. For a few-shot mix, give its language and share."""
        if layout.TRAIN not in self._manifest.files:
            raise Refusal("This pack has no training side. Prepare it with --train.")
        is_ranking = self._manifest.kind == "ranking"
        if language is None and share is None:
            if is_ranking:
                return self._impressions(layout.TRAIN, layout.SOURCE_LANGUAGE, None)
            return self._plain(layout.TRAIN)
        targets = sorted({code for _, code in self.tracks} - {layout.SOURCE_LANGUAGE})
        if not is_ranking or not targets:
            raise Refusal("This pack has no few-shot mixes. Leave out the language and the share.")
        mix = layout.TRAINING_MIXES.get(round(share or 0, 9))
        if language not in targets or mix is None:
            raise Refusal(
                f"A few-shot mix needs one of the languages {listing(targets)}, and a share of "
                "0.1, 0.2, … or 0.9."
            )
        return self._impressions(layout.TRAIN, language, mix)

    def write_predictions(
        self,
        path: str | os.PathLike[str],
        predictions: Values,
        *,
        ids: Iterable[Any] | None = None,
        read_as: ReadAs | None = None,
        threshold: float | None = None,
    ) -> None:
        """As `scoring.write_predictions`, for those who have the pack and no gold."""
        write_predictions(
            self._gold, path, predictions, ids=ids, read_as=read_as, threshold=threshold
        )

    def _track(self, setting: str | None, language: str | None) -> tuple[str, str]:
        found = [t for t in self.tracks if setting in (None, t[0]) and language in (None, t[1])]
        if len(found) == 1:
            return found[0]
        settings, languages = (dict.fromkeys(names) for names in zip(*self.tracks, strict=True))
        raise Refusal(
            f"{'Several tracks' if found else 'No tracks'} of this pack have the setting "
            f"{shown(setting)} and the language {shown(language)}. Its settings are "
            f"{listing(settings)}, and its languages {listing(languages)}."
        )

    def _records(self, name: str) -> Iterator[Record]:
        with (self._folder / name).open("rb") as file:
            yield from map(json.loads, file)

    def _plain(self, name: str) -> Iterator[Any]:
        if self._manifest.kind == "classification":
            return _built(Window, self._records(name))
        return _built(Pair, self._records(name))

    def _impressions(self, name: str, language: str, mix: str | None) -> Iterator[Impression]:
        source, target = self._source_articles, self._articles_in(language)

        def read(ids: list[str], translated: Iterable[str]) -> list[Article]:
            flagged = zip(ids, translated, strict=False)
            return [target[id] if flag == "1" else source[id] for id, flag in flagged]

        everything = {"history": repeat("1"), "candidates": repeat("1")}
        mixes = self._records(mix) if mix else repeat(everything)
        for record, flags in zip(self._records(name), mixes, strict=False):
            yield Impression(
                id=record["id"],
                user=record["user"],
                time=record["time"],
                history=read(record["history"], flags["history"]),
                candidates=read(record["candidates"], flags["candidates"]),
                clicks=record.get("clicks"),
            )

    @cached_property
    def _source_articles(self) -> dict[str, Article]:
        records = self._records(layout.articles(layout.SOURCE_LANGUAGE))
        return {article.id: article for article in _built(Article, records)}

    def _articles_in(self, language: str) -> dict[str, Article]:
        source = self._source_articles
        if language == layout.SOURCE_LANGUAGE:
            return source
        return source | {
            record["id"]: replace(
                source[record["id"]],
                language=language,
                title=record["title"],
                abstract=record["abstract"],
            )
            for record in self._records(layout.articles(language))
        }

    @cached_property
    def _gold(self) -> Gold:
        return unlabelled_gold(self._manifest.kind, self._records(layout.TEST))


def open_pack(folder: str | os.PathLike[str]) -> Pack:
    """Open the `public` folder of a pack, and check its files. Raises Refusal if they are wrong."""
    root = Path(folder)
    if (root / layout.PUBLIC / layout.MANIFEST).is_file():
        root /= layout.PUBLIC
    if not (root / layout.MANIFEST).is_file():
        raise Refusal(
            f"{root} is not an input pack: it is no folder with a {layout.MANIFEST}. Name the "
            f"“{layout.PUBLIC}” folder that “polyboard prepare” wrote, or unzip the download."
        )
    with (root / layout.MANIFEST).open("rb") as file:
        manifest = read_manifest(file, str(root / layout.MANIFEST))
    if lost := [name for name in manifest.files if not (root / name).is_file()]:
        raise Refusal(f"The pack in {root} lacks {listing(lost)}. Build or download it again.")
    manifest.verify(lambda name: (root / name).open("rb"))
    return Pack(root, manifest)


def _built(kind: type[Example], records: Iterable[Record]) -> Iterator[Example]:
    # A later release may add keys without changing the format.
    known = {field.name for field in fields(kind)}
    return (kind(**{key: record[key] for key in known & record.keys()}) for record in records)
