"""The demo is generated data, put through the real pipeline."""

import pytest

from leaderboard import storage
from leaderboard.demo import site as demo
from leaderboard.domain import disclosure
from leaderboard.models import Benchmark, Job, Run, Snapshot
from scoring.errors import Refusal
from tests.support.builders import submit


def names_in(slug, language):
    rows = disclosure.visible_standings().filter(
        table__benchmark__slug=slug, table__language=language
    )
    return [row.submission.name for row in rows]


@pytest.mark.slow
def test_the_demo_ranks_systems_of_different_strength_and_offers_samples(db, client):
    visitor = demo.build()

    for slug, language in [
        ("xmind", "all"),
        ("mevaker-extraction", "heb"),
        ("mevaker-allocation", "heb"),
    ]:
        names = names_in(slug, language)
        assert sorted(names) == [system.name for system in demo.SYSTEMS]
        assert names[-1] == "Generated Finch"
        assert "are generated" in client.get(f"/benchmarks/{slug}/").text
        frozen = client.get(
            Snapshot.objects.get(benchmark__slug=slug).get_absolute_url(), follow=True
        )
        assert "Generated Finch" in frozen.text
        assert "are generated" in frozen.text

    runs = Run.objects.count()
    Job.objects.all().delete()  # The other settings would take a while
    demo.build()
    assert (Run.objects.count(), Snapshot.objects.count()) == (runs, 3), (
        "a second start adds nothing"
    )

    benchmark = Benchmark.objects.get(slug="mevaker-allocation")
    with storage.open_stored(benchmark.test_sets.get().sample_stored_name) as file:
        own = submit(visitor, benchmark, {"sample.csv": file.read()})
    assert own.name in names_in(benchmark.slug, "heb")[:-1]


def test_the_demo_keeps_out_of_a_real_site(similarity):
    with pytest.raises(Refusal, match="real test sets"):
        demo.build()
