"""What other pages show of input packs."""

from typing import Any

from django import template

from leaderboard.domain.gold import packs
from leaderboard.models import Benchmark, TestSet
from scoring.kits.catalogue import KITS

register = template.Library()


@register.inclusion_tag("packs/summary.html")
def input_pack(benchmark: Benchmark) -> dict[str, Any]:
    """The same for every viewer, so that the benchmark's page can be cached."""
    return {
        "benchmark": benchmark,
        "offers": packs.offers(benchmark),
        "kit": KITS.get(benchmark.slug),
        "usual_command": packs.usual_command(benchmark),
        "has_gold": benchmark.tracks.exclude(test_set=None).exists(),
        "is_generated": benchmark.tracks.filter(test_set__generated=True).exists(),
    }


@register.inclusion_tag("packs/status.html")
def pack_status(test_set: TestSet) -> dict[str, Any]:
    warning = packs.loss_warning(test_set)
    pack, kit = packs.pack_of(test_set), KITS.get(test_set.benchmark.slug)
    shown = {"test_set": test_set, "pack": pack, "kit": kit, "warning": warning}
    return shown | {"recipe_warning": not test_set.generated and packs.recipe_warning(test_set)}
