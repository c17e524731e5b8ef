"""The `polyboard` command."""

from importlib import import_module

import click

from scoring.errors import Refusal

# Each is the `command` of the module of that name.
COMMANDS = (
    "serve",
    "worker",
    "beat",
    "status",
    "add-user",
    "reset-password",
    "add-benchmark",
    "import-gold",
    "score",
    "compare",
    "submit",
    "prepare",
    "baseline",
    "backup",
    "restore",
)


class LazyGroup(click.Group):
    """Imports a command when it is called, so that `score` never pays for Django."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="polyboard")
def main() -> None:
    """A self-hosted leaderboard for multilingual benchmarks."""
