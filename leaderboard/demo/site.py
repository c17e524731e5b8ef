"""Builds the demo through the same functions and jobs as any upload."""

import io
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from zipfile import ZipFile

from django.core.files.base import ContentFile

from leaderboard import storage
from leaderboard.demo.generated import GeneratedTestSet
from leaderboard.domain.entries import uploads
from leaderboard.domain.entries.deliveries import Delivery, Incoming
from leaderboard.domain.entries.submissions import Details
from leaderboard.domain.gold import switching, test_sets
from leaderboard.domain.results import snapshots
from leaderboard.jobs import runner
from leaderboard.models import Benchmark, Job, Run, TestSet, User
from scoring.benchmarks.definition import Definition, Setting
from scoring.errors import Refusal

VISITOR = "demo"
ITEMS = {"ranking": 400, "classification": 3000, "similarity": 500}
LIKENESS = 0.97
SKILL_SCALE = {"ranking": 0.62, "classification": 2.2, "similarity": 1.7}


@dataclass(frozen=True)
class System:
    name: str
    team: str
    skill: float
    transfer: float  # The share of its skill that it keeps in a low-resource language
    every_setting: bool = False
    seeds: int = 3
    deterministic: bool = False
    visibility: str = "public"


SYSTEMS = [
    System("Generated Albatross", "generated-north", 1.2, 0.8, every_setting=True),
    System("Generated Bittern", "generated-south", 1.22, 0.6, every_setting=True),
    System("Generated Curlew", "generated-east", 0.85, 0.9, visibility="anonymous"),
    System("Generated Dunlin", "generated-north", 0.75, 0.55, seeds=1, deterministic=True),
    System("Generated Egret", "generated-west", 1.0, 0.7, every_setting=True, seeds=1),
    System("Generated Finch", "generated-east", 0.3, 0.6, seeds=1, deterministic=True),
]


def build() -> User:
    """Fill an empty site, or finish a build that was interrupted. Return the account to try."""
    if TestSet.objects.exists() and not TestSet.objects.filter(generated=True).exists():
        raise Refusal("This site has real test sets. Set POLYBOARD_DATA to a folder for the demo.")
    visitor = _account(VISITOR)
    benchmarks = {
        benchmark: GeneratedTestSet(kind := benchmark.definition.task.kind, ITEMS[kind])
        for benchmark in Benchmark.objects.filter(built_in=True)
    }
    for benchmark, data in benchmarks.items():
        benchmark.organisers.add(visitor)
        if not benchmark.tracks.exclude(test_set=None).exists():
            _import_gold(benchmark, data)
        for system in SYSTEMS:
            _enter(benchmark, data, system, benchmark.definition.settings[:1])
    runner.see_through(Job.objects.all())
    for benchmark in benchmarks:
        if not benchmark.snapshots.exists():
            snapshots.freeze(by=None, benchmark=benchmark, title="The first generated systems")
    runner.see_through(Job.objects.filter(kind=Job.Kind.SNAPSHOT))
    # The site opens with each benchmark's first setting ranked. Its worker scores the others.
    for benchmark, data in benchmarks.items():
        for system in SYSTEMS:
            if system.every_setting:
                _enter(benchmark, data, system, benchmark.definition.settings[1:])
    return visitor


def _account(name: str) -> User:
    return User.objects.filter(username=name).first() or User.objects.create_user(name)


def _import_gold(benchmark: Benchmark, data: GeneratedTestSet) -> None:
    test_set = test_sets.add(
        by=None,
        benchmark=benchmark,
        file=ContentFile(data.gold()),
        file_name="generated-gold.txt",
        tracks=test_sets.choose_tracks(benchmark),
        generated=True,
    )
    runner.see_through(test_set.jobs.all())
    # The usual sample is random. A newcomer's first result should land among the others.
    sample = storage.store("samples", ContentFile(data.predictions(SKILL_SCALE[data.kind] * 0.9)))
    TestSet.objects.filter(pk=test_set.pk).update(sample_stored_name=sample.name)
    switching.stage(by=None, test_set=test_set, switch_when_ready=True)
    runner.see_through(test_set.jobs.all())


def _enter(
    benchmark: Benchmark, data: GeneratedTestSet, system: System, settings: Sequence[Setting]
) -> None:
    entered = Run.objects.filter(
        submission__benchmark=benchmark,
        submission__name=system.name,
        track__setting__in=[setting.slug for setting in settings],
    )
    if not settings or entered.exists():
        return
    definition = benchmark.definition
    choices = {each.key: each.choices for each in definition.declarations if each.choices}
    uploads.create_submission(
        by=_account(system.team),
        benchmark=benchmark,
        details=Details(
            name=system.name,
            description="A generated system: the gold labels, blurred by random noise.",
            deterministic=system.deterministic,
            visibility=system.visibility,
            declarations={key: among[_hash(system) % 2] for key, among in choices.items()},
        ),
        delivery=Delivery(files=[Incoming("entry.zip", _zip(definition, data, system, settings))]),
        request_key=f"{benchmark.slug} {system.name}",  # So a second step adds to the first
    )


def _zip(
    definition: Definition, data: GeneratedTestSet, system: System, settings: Sequence[Setting]
) -> "ContentFile[bytes]":
    entry = io.BytesIO()
    with ZipFile(entry, "w") as archive:
        for setting in settings:
            for language in definition.languages_in(setting.slug):
                skill = _skill(definition, system, setting.slug, language.code)
                for seed in range(1, system.seeds + 1):
                    path = f"{setting.slug}/{language.code}/seed{seed}.txt"
                    predictions = data.predictions(
                        skill, system=_hash(system), seed=_hash(path), likeness=LIKENESS
                    )
                    archive.writestr(path, predictions)
    return ContentFile(entry.getvalue())


def _skill(definition: Definition, system: System, setting: str, code: str) -> float:
    language = definition.language(code)
    loss = {"low-resource": 1.0, "high-resource": 0.4}.get(language.group or "", 0.0)
    loss *= (1 - system.transfer) * (0.6 + _hash(code) % 100 / 120)
    loss *= (0.6 if "few-shot" in setting else 1) * (0.7 if "bilingual" in setting else 1)
    return SKILL_SCALE[definition.task.kind] * system.skill * (1 - loss)


def _hash(value: object) -> int:
    return zlib.crc32(repr(value).encode())
