"""The formats of a run's report. Each is a module here whose `render(report)` gives text, or its pieces."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

import click

from tehon.errors import UsageError

if TYPE_CHECKING:
    from tehon.workflows.results import Report

FORMATS = {
    "text": "terminal",
    "json": "json",
    "html": "html",
    "sarif": "sarif",
    "github": "github",
    "markdown": "markdown",
}


def render(report: "Report", format: str = "text", *, verbose: bool = False, colour: bool = False) -> str:
    """The report in one of `FORMATS`. `verbose` and `colour` are for text."""
    return "".join(pieces(report, format, verbose=verbose, colour=colour))


def pieces(report: "Report", format: str, *, verbose: bool, colour: bool) -> Iterable[str]:
    if format not in FORMATS:
        raise UsageError(f"There is no format `{format}`. Use one of {', '.join(FORMATS)}.")
    module = import_module(f"tehon.reports.{FORMATS[format]}")
    if format == "text":
        text = module.render(report, verbose=verbose)
        return [text if colour else click.unstyle(text)]
    written: str | Iterable[str] = module.render(report)
    return [written] if isinstance(written, str) else written
