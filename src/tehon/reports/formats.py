"""The formats of a run's report. Each is a module here with `render(report) -> str`."""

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
    if format not in FORMATS:
        raise UsageError(f"There is no format `{format}`. Use one of {', '.join(FORMATS)}.")
    module = import_module(f"tehon.reports.{FORMATS[format]}")
    text: str = module.render(report, verbose=verbose) if format == "text" else module.render(report)
    return text if colour or format != "text" else click.unstyle(text)
