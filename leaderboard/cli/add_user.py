import click

from leaderboard.cli.site import open_site
from scoring.errors import Refusal


@click.command()
@click.argument("name")
@click.option("--organiser", is_flag=True, help="Appoint the account to every benchmark.")
def command(name: str, organiser: bool) -> None:
    """Create an account. The last line printed is its API token."""
    open_site()
    from leaderboard.domain.people import accounts, roles
    from leaderboard.models import Benchmark

    if organiser and accounts.is_taken(name):
        raise Refusal(f"{name} has an account. Appoint it in the console, under Organisers.")
    user, password = accounts.add_user(name=name)
    click.echo(f"Created {name}, with the password {password}")
    for benchmark in Benchmark.objects.all() if organiser else ():
        roles.appoint(by=None, benchmark=benchmark, user=user)
        click.echo(f"It organises {benchmark.slug}, and can download its gold.")
    click.echo("API token:")
    click.echo(accounts.issue_token(user=user, name="First token"))
