"""`tehon plan`."""

import os
from pathlib import Path
from typing import Any

import click

import tehon
from tehon.cli import options
from tehon.cli.output import finish, progress_bar, show
from tehon.reports.console import plain
from tehon.reports.json import to_json


@click.command("plan", short_help="Write a plan for each document, for any agent to answer.")
@options.paths
@options.root
@click.option("--out", type=options.PATH, metavar="DIR", help="Where plans go. By default, .tehon/runs/.")
@options.flag("--embed-documents", "Put the documents' text in the plan, for an agent with no file access.")
@options.references
@options.fresh
@options.filters
@options.text_or_json
@options.language
@options.quiet
def plan_command(paths: tuple[Path, ...], form: str, quiet: bool, **settings: Any) -> None:
    """Write one plan file for each document, and print where it is.

    \b
    Examples:
      tehon plan docs/adr/0012-queue.md --random-reference
      tehon plan docs/adr --reference adr-0003 --embed-documents --out plans
    """
    with progress_bar("Planning", quiet=quiet) as progress:
        written = tehon.plan(*paths, progress=progress, **settings)
    if form == "json":
        show(to_json(written))
    else:
        # From the working folder, so that the path can be handed straight to another program.
        places = (written.root / it.plan for it in written.plans)
        near = (os.path.relpath(it) if it.is_relative_to(Path.cwd()) else it for it in places)
        show("".join(f"{plain(place)}\n" for place in near))
    finish(written.errors, written.warnings, quiet=quiet)
