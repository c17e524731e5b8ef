"""A test set: read once from its file, compiled to arrays, and mapped from disk thereafter."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np

from scoring.arrays import Array, digest, distinct
from scoring.benchmarks import read_task
from scoring.errors import Refusal, counted
from scoring.files.ids import Ids
from scoring.files.limits import DEFAULT_LIMITS, Limits
from scoring.files.source import open_source
from scoring.kinds import Labels, kind_named
from scoring.shares import Share, deal, is_private
from scoring.task import Task

# Raise it whenever `save` would write anything else for the same file.
COMPILED_VERSION = 1
SPLIT_CAPTION = "Split checksum"
ROW_ORDER_CAPTION = "Row order checksum"
_SIDES = ("public", "private")
_FEWEST_CLUSTERS = 10


@dataclass(frozen=True, eq=False)
class Gold:
    """The labels of a test set. `checksum` is the SHA-256 of the file that they came from."""

    task: Task
    checksum: str
    items: int
    clusters: int
    labels: Labels = field(repr=False)
    # The public share, and then the private one if there is one.
    shares: tuple[Share, ...] = field(repr=False)

    @property
    def ids(self) -> list[str]:
        """The ids in the file's order; row numbers from 0 if it has none."""
        return self.labels.ids.texts()

    def describe(self) -> dict[str, str]:
        """Facts for the organiser, as caption and text. They depend on the labels."""
        facts = kind_named(self.task.kind).describe(self)
        if self.labels.has_ids:
            facts[ROW_ORDER_CAPTION] = digest([self.labels.ids.loose_keys])[:12]
        for side, (items, clusters) in self._sides().items():
            facts[f"{side.title()} side"] = (
                f"{counted(items, 'item')} in {counted(clusters, 'cluster')}"
            )
        if len(self.shares) > 1:
            private = np.sort(self.labels.ids.loose_keys[self.shares[1].rows])
            facts[SPLIT_CAPTION] = digest([private])[:12]
        return facts

    def flaws(self) -> list[str]:
        """What may spoil a benchmark on this test set. For the organiser alone."""
        thin = [
            f"The {side} side has only {counted(clusters, 'cluster')}, so it will tell few systems "
            "apart. Use more clusters, or another private share."
            for side, (_, clusters) in self._sides().items()
            if clusters < _FEWEST_CLUSTERS
        ]
        return [*self.labels.notes, *kind_named(self.task.kind).flaws(self), *thin]

    def _sides(self) -> dict[str, tuple[int, int]]:
        """The items and clusters of each side, where there are two."""
        return {
            side: (len(share.groups), len(distinct(self.labels.cluster_keys[share.rows])))
            for side, share in zip(_SIDES, self.shares, strict=False)
            if len(self.shares) > 1
        }

    def with_private_share(self, share: float, salt: str) -> "Gold":
        """Set about `share` of the clusters aside, by a hash of their ids and the salt."""
        if not 0 < share < 1:
            raise Refusal(f"A private share lies between 0 and 1, and {share:g} does not.")
        private = is_private(self.labels.cluster_keys, share, salt)
        sides = (self.labels.counted & ~private, self.labels.counted & private)
        for name, rows in zip(_SIDES, sides, strict=True):
            if not rows.any():
                raise Refusal(
                    f"A private share of {share:g} leaves the {name} side empty: the test set has "
                    f"only {counted(self.clusters, 'cluster')}. Choose a share nearer to 0.5."
                )
        return replace(self, shares=tuple(map(self._share, sides)))

    def _share(self, rows: Array) -> Share:
        # The file's checksum would change with the other side's labels.
        values = kind_named(self.task.kind).labels_of(self.labels, rows)
        checksum = digest([self.labels.ids.keys[rows], values])
        return Share(rows, deal(self.labels.cluster_keys[rows]), checksum)

    def save(self, folder: Path) -> None:
        """Write the compiled form, which `open_gold` maps. It is a cache, not an archive."""
        labels = self.labels
        arrays = {
            "id_keys": labels.ids.keys,
            "id_text": labels.ids.blob,
            "cluster_keys": labels.cluster_keys,
            "counted": labels.counted,
            "values": labels.values,
            **labels.extras,
        }
        for side, share in enumerate(self.shares):
            arrays |= {f"rows{side}": share.rows, f"groups{side}": share.groups}
        folder.mkdir(parents=True, exist_ok=True)
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", array, allow_pickle=False)
        facts = {
            "version": COMPILED_VERSION,
            "task": asdict(self.task),
            "checksum": self.checksum,
            "items": self.items,
            "clusters": self.clusters,
            "has_ids": labels.has_ids,
            "extras": list(labels.extras),
            "notes": labels.notes,
            "shares": [share.checksum for share in self.shares],
        }
        # Written last, so that a half-saved folder does not open.
        (folder / "gold.json").write_text(json.dumps(facts), "utf-8")


def open_gold(folder: Path) -> Gold:
    """Map what `Gold.save` wrote. OSError or ValueError means that it must be compiled again."""

    def mapped(name: str) -> Array:
        return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))

    facts = json.loads((folder / "gold.json").read_text("utf-8"))
    if facts["version"] != COMPILED_VERSION:
        raise ValueError(f"{folder} was compiled by another version of the scorer")
    labels = Labels(
        ids=Ids(mapped("id_keys"), mapped("id_text")),
        has_ids=facts["has_ids"],
        cluster_keys=mapped("cluster_keys"),
        counted=mapped("counted"),
        values=mapped("values"),
        extras={name: mapped(name) for name in facts["extras"]},
        notes=tuple(facts["notes"]),
    )
    shares = tuple(
        Share(mapped(f"rows{side}"), mapped(f"groups{side}"), checksum)
        for side, checksum in enumerate(facts["shares"])
    )
    task = facts["task"]
    task = Task(task.pop("kind"), **{key: tuple(value) for key, value in task.items()})
    return Gold(task, facts["checksum"], facts["items"], facts["clusters"], labels, shares)


def load_gold(
    benchmark: str | Path | Task,
    path: str | Path,
    *,
    name: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
) -> Gold:
    """Read a gold file for a built-in benchmark, or for the one that a TOML file defines.

    `name` stands for the file in messages. `progress` is called with the part read, from 0 to 1.
    """
    task = benchmark if isinstance(benchmark, Task) else read_task(benchmark)
    with open_source(path, name=name, limits=limits, progress=progress) as source:
        labels = kind_named(task.kind).read_gold(task, source)
        source.file.seek(0)
        checksum = hashlib.file_digest(source.file, "sha256").hexdigest()
    keys = labels.cluster_keys[labels.counted]
    everything = Share(labels.counted, deal(keys), checksum)
    clusters = len(distinct(keys))
    return Gold(task, checksum, len(keys), clusters, labels, (everything,))
