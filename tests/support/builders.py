"""Puts generated data on the site, through the domain and the real scoring child."""

from django.core.files.base import ContentFile

from leaderboard.demo.generated import GeneratedTestSet
from leaderboard.domain.entries import uploads
from leaderboard.domain.entries.deliveries import Delivery, Incoming
from leaderboard.domain.entries.submissions import Details
from leaderboard.domain.gold import switching, test_sets
from leaderboard.jobs.runner import work_once
from leaderboard.models import Benchmark, User

PASSWORD = "a long test password"
RANKING = GeneratedTestSet("ranking", 150)
CLASSIFICATION = GeneratedTestSet("classification", 400)
SIMILARITY = GeneratedTestSet("similarity", 150)


def drain(jobs=None):
    """Perform every job that is due, as a worker would."""
    while work_once(jobs):
        pass


def make_user(name, **fields):
    return User.objects.create_user(name, f"{name}@example.org", PASSWORD, **fields)


def read_gold(slug, gold, *, languages=(), **options):
    """A test set that has been read, and is not staged yet."""
    benchmark = Benchmark.objects.get(slug=slug)
    test_set = test_sets.add(
        by=None,
        benchmark=benchmark,
        file=ContentFile(gold),
        file_name="gold.txt",
        tracks=test_sets.choose_tracks(benchmark, languages=languages),
        **options,
    )
    drain(test_set.jobs.all())
    test_set.refresh_from_db()
    return test_set


def load_gold(slug, gold, **options):
    """Make gold live, and return its benchmark."""
    test_set = read_gold(slug, gold, **options)
    switching.stage(by=None, test_set=test_set, switch_when_ready=True)
    drain()
    return Benchmark.objects.get(slug=slug)


def delivery(files, **fields):
    """`files` maps paths to bytes."""
    incoming = [Incoming(path, ContentFile(data)) for path, data in files.items()]
    return Delivery(files=incoming, **fields)


def upload(user, benchmark, files, *, name="System", details=None, fields=None, **options):
    """A submission whose runs are still queued."""
    return uploads.create_submission(
        by=user,
        benchmark=benchmark,
        details=Details(name=name, **details or {}),
        delivery=delivery(files, **fields or {}),
        **options,
    )


def submit(user, benchmark, files, **options):
    """A submission that has been scored and ranked."""
    submission = upload(user, benchmark, files, **options)
    drain()
    submission.refresh_from_db()
    return submission


def grid(skill, *, languages=("swh",), settings=("zero-shot-monolingual",), seeds=(1,), system=0):
    """Ranking files for some cells of an entry, all different."""
    cells = [(s, language, seed) for s in settings for language in languages for seed in seeds]
    return {
        f"{setting}/{language}/seed{seed}.txt": RANKING.predictions(skill, system=system, seed=n)
        for n, (setting, language, seed) in enumerate(cells, 1)
    }
