"""`tehon list`, `validate`, `history` and `strip`."""

from pathlib import Path
from typing import Any

import click

import tehon
from tehon.cli import options
from tehon.cli.output import finish, show
from tehon.reports import history
from tehon.reports.console import plain
from tehon.reports.json import to_json
from tehon.workflows.stored import Listing


def _show_paths(listing: Listing, form: str) -> None:
    show(to_json(listing) if form == "json" else "".join(f"{plain(path)}\n" for path in listing.paths))
    finish(listing.errors)


@click.command("list", short_help="List documents by their stored grade.")
@options.paths
@options.root
@options.filters
@options.text_or_json
def list_command(paths: tuple[Path, ...], form: str, **settings: Any) -> None:
    """Print the paths of the documents that meet every filter.

    \b
    Examples:
      tehon list docs --ungraded
      tehon list --verdict pass --min-score 95 --max-findings 1
    """
    _show_paths(tehon.select(*paths, **settings), form)


@click.command("strip", short_help="Remove inline grades from documents.")
@options.paths
@options.root
@options.filters
@options.text_or_json
def strip_command(paths: tuple[Path, ...], form: str, **settings: Any) -> None:
    """Remove inline grades and finding comments, and print the paths that changed. Records stay.

    \b
    Example:
      tehon strip docs
    """
    _show_paths(tehon.strip(*paths, **settings), form)


@click.command("validate", short_help="Check stored grades against the documents.")
@options.paths
@options.root
@options.filters
@options.text_or_json
@options.quiet
def validate_command(paths: tuple[Path, ...], form: str, quiet: bool, **settings: Any) -> None:
    """Exit 1 on a stale or damaged grade, counts that disagree with comments, or a lost reference.

    \b
    Example:
      tehon validate docs
    """
    result = tehon.validate(*paths, **settings)
    lines = [plain(f"{problem.path}: {problem.message}") for problem in result.problems]
    if not quiet:
        lines.append(f"Graded documents checked: {result.checked}. Problems: {len(result.problems)}.")
    show(to_json(result) if form == "json" else "".join(f"{line}\n" for line in lines))
    finish(result.errors, result.warnings, quiet=quiet, failed=bool(result.problems))


@click.command("history", short_help="Show a document's scores, and why each moved.")
@click.argument("path", type=options.PATH)
@options.root
@options.text_or_json
def history_command(path: Path, root: Path | None, form: str) -> None:
    """Show each stored score, and what differed from the one before: text, reference, judge or rubric.

    \b
    Example:
      tehon history docs/adr/0012-queue.md
    """
    result = tehon.history(path, root=root)
    show(to_json(result) if form == "json" else history.render(result))
