from pathlib import Path

import click
from django.core.files import File

from leaderboard.cli.site import name_folder_of_first_gold, name_stray_site, open_site, require_site
from scoring.benchmarks import built_in

INHERITED = "By default as in the gold that it replaces, or in the benchmark's other gold, or else"


@click.command()
@click.argument("benchmark")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--labels",
    type=click.Choice(["public", "held-out"]),
    help=f"Whether anyone can get these labels. {INHERITED} held-out.",
)
@click.option(
    "--private-share",
    type=click.FloatRange(0, 1, max_open=True),
    help=f"The part of the clusters whose scores stay hidden until the reveal. {INHERITED} 0.",
)
@click.option(
    "--range",
    "score_range",
    type=(float, float),
    metavar="LOW HIGH",
    help=f"The scale of similarity scores. {INHERITED} the definition's.",
)
@click.option("--language", "languages", multiple=True, help="Serve only these, as in fin,heb.")
@click.option("--setting", "settings", multiple=True, help="Serve only this setting.")
def command(
    benchmark: str,
    file: Path,
    labels: str | None,
    private_share: float | None,
    score_range: tuple[float, float] | None,
    languages: tuple[str, ...],
    settings: tuple[str, ...],
) -> None:
    """Make FILE the test set of a benchmark's tracks.

    Stored runs are rescored on it, and then all tables switch at once. It needs no running server.
    """
    if benchmark.lower() not in built_in():  # A new site would lack it too, and be left behind
        require_site(f"The built-in benchmarks are {', '.join(built_in())}, and not {benchmark!r}.")
    open_site(needs_files=True)
    from leaderboard.cli import going_live, pack_beside
    from leaderboard.domain.gold import test_sets
    from leaderboard.domain.organising import benchmarks

    found = benchmarks.find(benchmark)
    pack_beside.require_same_task(file, found)
    name_folder_of_first_gold()
    is_assumed = labels is None and not test_sets.live(found).exists()
    codes = [code.strip() for each in languages for code in each.split(",")]
    with file.open("rb") as gold:
        test_set = test_sets.add(
            by=None,
            benchmark=found,
            file=File(gold),
            file_name=click.format_filename(file.name),
            tracks=test_sets.choose_tracks(found, languages=codes, settings=settings),
            labels=labels,
            private_share=private_share,
            score_range=score_range,
        )
    going_live.take_live(test_set, file)
    if is_assumed:
        click.echo(
            "Its tables say that the labels are held out. If anyone can get them, import it again "
            "with --labels public."
        )
    name_stray_site()
