import click

from leaderboard.cli.site import open_site, require_site


@click.command()
@click.argument("name")
@click.option("--remove-two-factor", is_flag=True, help="For a lost device and recovery codes.")
def command(name: str, remove_two_factor: bool) -> None:
    """Give an account a new, generated password."""
    require_site()
    open_site()
    from leaderboard.domain.people import accounts, roles

    user = accounts.find(name)
    if remove_two_factor and user in roles.with_two_factor():
        roles.remove_two_factor(by=None, user=user)
    click.echo(roles.reset_password(by=None, user=user))
