"""What an organiser reads about a test set before it goes live."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, QuerySet

from leaderboard.domain.gold import orders
from leaderboard.domain.gold.switching import has_been_live
from leaderboard.domain.gold.test_sets import live, live_twin, replaced_by, stage_of, staged_rivals
from leaderboard.models import Pack, Score, TestSet, Track
from scoring.benchmarks.definition import Definition
from scoring.benchmarks.paths import languages_named
from scoring.errors import all_of, counted, listing
from scoring.gold import SPLIT_CAPTION
from scoring.ranking.gold import NEWS_CAPTION

_OTHER_FINAL_ITEMS = "The final ranking would rest on other items."
_HAS_SCORES = Exists(Score.objects.filter(test_set=OuterRef("pk"), items__gt=0))


def facts(test_set: TestSet) -> list[tuple[str, str]]:
    """The preview, as pairs of caption and text. It is for organisers alone."""
    share = test_set.private_share
    counts = [("Items", f"{test_set.items:,}"), ("Clusters", f"{test_set.clusters:,}")]
    return [
        *(counts if test_set.status == TestSet.Status.READY else []),
        *test_set.facts,
        ("Serves", coverage(test_set)),
        ("Labels", test_set.get_labels_display()),
        ("Private share", f"Each cluster, with a chance of {share * 100:g}%" if share else "None"),
        ("SHA-256", test_set.checksum),
    ]


def coverage(test_set: TestSet) -> str:
    """The tracks that it serves, in words."""
    return _in_words(test_set.benchmark.definition, test_set.tracks.all())


def partial_coverage(test_set: TestSet) -> str:
    """The tracks that it is live on, where those are only some of its own."""
    live_tracks = test_set.live_tracks.all()
    is_partial = 0 < live_tracks.count() < test_set.tracks.count()
    return _in_words(test_set.benchmark.definition, live_tracks) if is_partial else ""


def _in_words(definition: Definition, tracks: QuerySet[Track]) -> str:
    served = set(tracks.values_list("setting", "language"))
    if len(served) == len(definition.tracks):
        return all_of(len(served), "tracks") if len(served) > 1 else "The only track"
    return ": ".join(filter(None, [counted(len(served), "track"), definition.scope_of(served)]))


def cautions(test_set: TestSet) -> list[str]:
    """What an organiser should know before a test set goes live, beside the flaws of its file."""
    stage, replaced = stage_of(test_set), replaced_by(test_set).order_by("version")
    # A live version may still return to tracks that another has taken from it.
    if stage == "refused" or (stage == "live" and not replaced):
        return []
    found = []
    if twin := live_twin(test_set):
        found.append(f"This is the same file, with the same options, as the live {twin}.")
    if len(replaced) > 1:
        found.append(
            f"It takes the place of several test sets: {listing(map(str, replaced))}. To correct "
            "one, import it for that one's tracks alone, as with --language."
        )
    elif (other := replaced.exclude(checksum=test_set.checksum).first()) and _widens(
        test_set, other
    ):
        found.append(f"It also takes the place of {other}, which serves only {coverage(other)}.")
    found += _cautions_on_name(test_set) + _cautions_on_training_labels(test_set)
    for other in staged_rivals(test_set):
        found.append(f"A switch to {other} is under way. Going on with this one calls it off.")
    is_revealed = test_set.benchmark.revealed_at is not None
    found += (_cautions_on_final_ranking if is_revealed else _cautions_on_private_share)(test_set)
    found += orders.cautions(test_set, replaced)
    for other in replaced:
        found += _differences(test_set, other)
    if not test_set.private_share and live(test_set.benchmark).filter(private_share__gt=0).exists():
        found.append(
            "With no private share, its tracks have no final ranking, and nor has an average "
            "over any of them."
        )
    return found


def _cautions_on_name(test_set: TestSet) -> list[str]:
    named = languages_named(test_set.benchmark.definition, test_set.file_name)
    if not named or not test_set.tracks.exclude(language__in=named).exists():
        return []
    return [
        f"Its file is named for {', '.join(sorted(named))}, but it serves other languages. Where "
        "gold differs by language, import each file for its own."
    ]


def _cautions_on_training_labels(test_set: TestSet) -> list[str]:
    """A pack counts even once it is removed: people keep their copies."""
    packs = Pack.objects.filter(
        test_set__version__isnull=False, test_set__tracks__in=test_set.tracks.all()
    )
    other = packs.exclude(test_set__ids_checksum=test_set.ids_checksum).last()
    if not (other and test_set.items and test_set.labels == TestSet.Labels.HELD_OUT):
        return []
    return [
        f"It has other items than the {other}. If it is another split of the same source, that "
        "pack's training file holds labels of this test set: keep the earlier split, or declare "
        "the labels public. No label leaks if it only drops items, or takes new ones from another "
        "source."
    ]


def _widens(test_set: TestSet, other: TestSet) -> bool:
    """As where gold differs by language, and the language was left out."""
    return bool(test_set.tracks.exclude(pk__in=other.tracks.all()))


def _differences(test_set: TestSet, other: TestSet) -> Iterator[str]:
    if _moves_the_split(test_set, other):
        yield (
            f"Its private side is not that of the live {other}: it has other ids, users or "
            f"documents. {_what_a_new_split_does(test_set)}"
        )
    if test_set.items and test_set.clusters == test_set.items and other.clusters < other.items:
        yield (
            f"It groups its items by no user or document, and the live {other} has "
            f"{counted(other.clusters, 'cluster')}. Intervals would be too narrow, and tests too "
            "ready to find differences."
        )
    if [dict(each.facts).get(NEWS_CAPTION) for each in (other, test_set)] == ["Yes", "No"]:
        yield f"It has no news ids, unlike the live {other}. Runs that name articles would not fit."
    is_same = test_set.ids_checksum == other.ids_checksum
    if (other.labels, test_set.labels) == (TestSet.Labels.PUBLIC, TestSet.Labels.HELD_OUT):
        yield (
            f"Its labels are declared held out, but the live {other} has the same items with "
            "public labels. Whoever has those, or a pack's command and its source, has these."
            if is_same
            else f"The live {other} has public labels, so no item that the two share is held out."
        )
    if not is_same and test_set.items and stage_of(test_set) not in ("rescored", "switching"):
        yield from _other_items(test_set, other)


def _what_a_new_split_does(test_set: TestSet) -> str:
    if test_set.benchmark.revealed_at:
        return _OTHER_FINAL_ITEMS
    if has_been_live(test_set):
        return "Going back restores its own split, which is safe if the two share no items."
    return "If the two have items in common, private ones may count in public scores."


def _other_items(test_set: TestSet, other: TestSet) -> Iterator[str]:
    if test_set.items == other.items:
        fact = f"It has other ids than the live {other}."
        fate = "lose their ranks, unless these ids are for the same items"
    else:
        fact = f"It has {test_set.items:,} items, and the live {other} has {other.items:,}."
        fate = "will not fit, and lose their ranks"
    scores = Score.objects.filter(test_set=other, run__track__in=test_set.tracks.all())
    if not scores.exists():
        yield f"{fact} No run has been scored on these tracks, so no rank is lost."
    elif scores.misfits().count() < scores.count():  # Else the live one is likely the wrong file
        yield f"{fact} Runs that were made for that one {fate}."


def _moves_the_split(test_set: TestSet, other: TestSet) -> bool:
    """Whether the same private share would take other items. Added or dropped ones are no move."""
    ours, theirs = (dict(each.facts).get(SPLIT_CAPTION) for each in (test_set, other))
    if not (ours and theirs) or test_set.private_share != other.private_share:
        return False
    if test_set.items == other.items:
        return bool(ours != theirs)
    return (test_set.clusters == test_set.items) != (other.clusters == other.items)


def _cautions_on_final_ranking(test_set: TestSet) -> list[str]:
    share, found = test_set.private_share, []
    ranked_on = replaced_by(test_set).filter(private_share__gt=0)
    if share or ranked_on:
        found.append(
            "The final ranking is out, and a switch computes it anew. Only a snapshot keeps it."
        )
    earlier = ranked_on or _last_with_a_private_share(test_set)
    if share and (other := next((x for x in earlier if x.private_share != share), None)):
        found.append(f"{_shares(test_set, other)} {_OTHER_FINAL_ITEMS}")
    return found


def _last_with_a_private_share(test_set: TestSet) -> QuerySet[TestSet]:
    versions = TestSet.objects.filter(tracks__in=test_set.tracks.all(), version__isnull=False)
    return versions.filter(private_share__gt=0).exclude(pk=test_set.pk).order_by("-version")[:1]


def _shares(test_set: TestSet, other: TestSet) -> str:
    name = f"the live {other}" if other.live_tracks.exists() else str(other)
    if not other.tracks.filter(pk__in=test_set.tracks.all()).exists():
        name += f" (which stays, on {coverage(other)})"
    return (
        f"Its private share is {test_set.private_share:g}, and that of {name} is "
        f"{other.private_share:g}."
    )


def _cautions_on_private_share(test_set: TestSet) -> list[str]:
    share, found = test_set.private_share, []
    if share and test_set.labels == TestSet.Labels.PUBLIC:
        found.append("Its labels are public, so its private share hides nothing from anyone.")
    if wider := replaced_by(test_set).filter(private_share__gt=share).first():
        found.append(
            f"{_shares(test_set, wider)} Items that are private now would count in public scores."
        )
    elif wider := live(test_set.benchmark).filter(private_share__gt=share).first():
        found.append(
            f"{_shares(test_set, wider)} If the two have items in common, private ones would count "
            "in public scores."
        )
    elif spender := spent_by(test_set):
        found.append(f"Part of its private share has counted in the public scores of {spender}.")
    elif narrower := replaced_by(test_set).filter(_HAS_SCORES, private_share__lt=share).first():
        found.append(
            f"If it has items in common with the live {narrower}, part of its private share has "
            "counted in public scores."
        )
    return found


def spent_by(test_set: TestSet) -> TestSet | None:
    """A version of the same items, whose public scores rested on some that are private here."""
    narrower = test_set.benchmark.test_sets.filter(
        _HAS_SCORES,
        ids_checksum=test_set.ids_checksum,
        private_share__lt=test_set.private_share,
        tracks__in=test_set.tracks.all(),
    )
    return next(filter(has_been_live, narrower.distinct().order_by("version")), None)
