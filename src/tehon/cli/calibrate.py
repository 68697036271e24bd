"""`tehon calibrate`."""

from typing import Any

import click

import tehon
from tehon.cli import options
from tehon.cli.study import shared_options, study


@click.command("calibrate", short_help="Test the rules and judges on defects seeded in your good documents.")
@shared_options
@click.option(
    "--sample", type=options.POSITIVE, help="Seeded cases: 39 with a judge, else 260. Controls add a third."
)
@click.option("--defect", "defects", multiple=True, metavar="NAME", help="Only this defect; repeatable.")
def calibrate_command(**settings: Any) -> None:
    """Seed known defects in copies of the good documents at each PATH, and count how many are found.

    Without --judge it measures the rules. No document and no stored grade is changed.

    \b
    Examples:
      tehon calibrate docs
      tehon calibrate docs --judge ollama:MODEL --dry-run
      tehon calibrate docs --judge folder:plans --arm none --seed 1
    """
    study(tehon.calibrate, "calibration", **settings)
