"""`tehon grade`."""

from pathlib import Path
from typing import Any

import click

import tehon
from tehon.cli import options
from tehon.cli.output import progress_bar
from tehon.cli.reporting import Gate, deliver


def _second_judge(spec: str) -> "tehon.Judge":
    """On the first judge's back end it is on the same server too, and not by surprise on the maker's."""
    given = click.get_current_context().params
    alike = spec.partition(":")[0] == given["judge"].partition(":")[0]
    return tehon.open_judge(spec, base_url=given["base_url"] if alike else None, timeout=given["timeout"])


@click.command("grade", short_help="Grade documents: rules always, and a model with --judge.")
@options.paths
@options.root
@options.judge
@options.references
@click.option(
    "--rounds", type=options.POSITIVE, default=1, help="Judge up to N times, with a new reference each."
)
@click.option("--then", metavar="JUDGE", help="Send what the first judge passed to this one.")
@options.jobs
@options.max_tokens
@options.estimate
@options.fresh
@click.option(
    "--since", metavar="REF", help="Only what changed since this git revision; gate on new findings."
)
@options.flag("--force-exclude", "Skip an excluded or ignored file even if it is named.")
@options.filters
@options.reporting
def grade_command(
    paths: tuple[Path, ...],
    form: str,
    output: Path | None,
    fail_on: Gate | None,
    quiet: bool,
    verbose: bool,
    **settings: Any,
) -> None:
    """Grade the Markdown documents at each PATH, or all below the working folder.

    Nothing is sent anywhere without --judge, and no document is changed without --inline.

    \b
    Examples:
      tehon grade docs
      tehon grade docs/adr --random-reference --judge ollama:MODEL
      tehon grade --since origin/main --fail-on needs-work --format github
      tehon grade --format html --output report.html
    """
    if settings["judge"] and settings["then"]:
        settings["then"] = _second_judge(settings["then"])
    with progress_bar("Grading", quiet=quiet, after=0 if settings["judge"] else 1) as progress:
        report = tehon.grade(*paths, progress=progress, **settings)
    deliver(report, form, output, fail_on, quiet=quiet, verbose=verbose)
