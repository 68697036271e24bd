"""The `tehon` command, and the one place where errors become exit codes."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from tehon import __version__
from tehon.cli.output import INCOMPLETE, INTERRUPTED, WRONG_USAGE, complain
from tehon.errors import TehonError, UsageError

# Each command, in the order of the help, with its module here.
COMMANDS = {
    "grade": "grade",
    "plan": "plan",
    "apply": "apply",
    "list": "stored",
    "validate": "stored",
    "history": "stored",
    "strip": "stored",
    "explain": "setup",
    "init": "setup",
    "dismiss": "setup",
    "calibrate": "calibrate",
    "trial": "trial",
    "doctor": "doctor",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            import_module(f"tehon.cli.{COMMANDS[cmd_name]}"), f"{cmd_name}_command"
        )
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TehonError as error:
            complain("error", str(error))
            ctx.exit(WRONG_USAGE if isinstance(error, UsageError) else INCOMPLETE)
        except KeyboardInterrupt:
            complain("interrupted", "finished work is kept. Run the same command to go on.")
            ctx.exit(INTERRUPTED)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="tehon", message="%(prog)s %(version)s")
def cli() -> None:
    """Grade Markdown documents against a rubric, with your own good documents as the standard.

    \b
    Examples:
      tehon grade docs
      tehon grade docs/adr --random-reference --judge ollama:MODEL
      tehon plan docs/adr/0012-queue.md --random-reference

    \b
    Exit codes: 0 done, 1 a gate failed, 2 wrong usage, 3 incomplete, 130 interrupted.
    Shell completion: eval "$(_TEHON_COMPLETE=bash_source tehon)"; also zsh_source, fish_source.
    """


def main() -> None:
    # A run allocates millions of small objects that all live to its end.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)  # and need no collecting then
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe would get a legacy code page, which holds no Japanese.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    cli(prog_name="tehon")
