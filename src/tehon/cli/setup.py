"""`tehon explain`, `init` and `dismiss`."""

from pathlib import Path
from typing import Any

import click

import tehon
from tehon.cli import options
from tehon.cli.output import finish, show
from tehon.reports import explanation
from tehon.reports.console import plain
from tehon.reports.json import to_json


@click.command("explain", short_help="Show a document's kind, norm and reference candidates.")
@click.argument("path", type=options.PATH)
@options.root
@options.text_or_json
@options.verbose
def explain_command(path: Path, root: Path | None, form: str, verbose: bool) -> None:
    """Show what tehon makes of one document, with the reason for each thing.

    \b
    Example:
      tehon explain docs/adr/0012-queue.md
    """
    result = tehon.explain(path, root=root)
    show(to_json(result) if form == "json" else explanation.render(result, verbose=verbose))
    finish((), result.warnings)


@click.command("init", short_help="Write a commented tehon.toml from what is found.")
@options.paths
@options.root
def init_command(paths: tuple[Path, ...], root: Path | None) -> None:
    """Write tehon.toml at the root, with the kinds that discovery found.

    \b
    Example:
      tehon init
    """
    show(f"Wrote {plain(tehon.init(*paths, root=root))}\n")


@click.command("dismiss", short_help="Silence a finding, with a reason.")
@click.argument("place", metavar="PATH[:LINE]")
@click.option("--reason", required=True, help="Why it is no defect.")
@click.option("--line", type=options.POSITIVE, help="The finding's line.")
@click.option("--rule", help="Its rule, or for a judge's finding its viewpoint.")
@click.option("--matching", metavar="TEXT", help="Words from its message.")
@options.root
def dismiss_command(place: str, line: int | None, **settings: Any) -> None:
    """Silence one finding, a rule's or a judge's. It stays silent through edits elsewhere in the file.

    \b
    Example:
      tehon dismiss docs/adr/0012-queue.md:31 --reason "The limit is set by contract"
    """
    path, colon, number = place.rpartition(":")
    if colon and number.isdecimal():
        place, line = path, int(number)
    finding = tehon.dismiss(place, line=line, **settings)
    show(plain(f"Dismissed {place}:{finding.line} [{finding.rule}] {finding.message}") + "\n")
