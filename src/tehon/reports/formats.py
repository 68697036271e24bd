"""The formats of a run's report. Each is a module here with `render(report) -> str`."""

from importlib import import_module
from typing import TYPE_CHECKING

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


def render(report: "Report", format: str = "text", *, verbose: bool = False) -> str:
    """The report in one of `FORMATS`. Text has colour codes, which `click.unstyle` removes."""
    module = import_module(f"tehon.reports.{FORMATS[format]}")
    text: str = module.render(report, verbose=verbose) if format == "text" else module.render(report)
    return text
