import json
import socket

import click

from leaderboard.cli.site import require_folder, require_site, set_up, warn_if_never_run


@click.command()
@click.option(
    "--of",
    "role",
    type=click.Choice(["worker", "beat"]),
    help="Ask only whether such a process is alive on this host.",
)
def command(role: str | None) -> None:
    """Print the readiness report. The exit status is 1 unless all is well."""
    require_folder()
    set_up()
    from leaderboard.domain import readiness

    if role:
        if not readiness.alive(role).filter(host=socket.gethostname()).exists():
            raise click.ClickException(f"No {role} on this host has been heard from lately.")
        click.echo(f"A {role} is alive on this host.")
        return
    report = readiness.report()
    click.echo(json.dumps(report, indent=2))
    if not report["ready"]:
        require_site()
        if report["database"]:
            warn_if_never_run()
        parts = ("database", "storage", "broker", "workers", "beat")
        lacking = ", ".join(part for part in parts if report[part] == 0)
        cause = f"Check its {lacking}" if lacking else "Runs have waited too long"
        raise click.ClickException(f"The site is not ready. {cause}.")
