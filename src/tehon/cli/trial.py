"""`tehon trial`."""

from typing import Any

import click

import tehon
from tehon.cli import options
from tehon.cli.study import shared_options, study


@click.command("trial", short_help="Compare judges and references on the same documents.")
@shared_options
@click.option("--plan", "plans", multiple=True, type=options.PATH, metavar="FILE", help="A saved plan.")
@click.option("--repeat", type=options.POSITIVE, default=2, show_default=True, help="Calls for each arm.")
def trial_command(**settings: Any) -> None:
    """Judge each document or saved plan under every judge, with and without a reference.

    Shows each score's shift beside the noise between repeats. Uses no earlier finding, and stores no grade.

    \b
    Examples:
      tehon trial docs/adr/0012-queue.md --judge ollama:MODEL --repeat 3
      tehon trial --plan FILE --judge ollama:MODEL --judge anthropic:MODEL
    """
    study(tehon.trial, "trial", **settings)
