"""Printing the report of `grade` or `apply`, and exiting as it says."""

from pathlib import Path
from typing import Literal

from tehon.cli.output import finish, show
from tehon.reports.formats import pieces
from tehon.workflows.results import Report

Gate = Literal["needs-work", "fail"]


def deliver(
    report: Report, form: str, output: Path | None, fail_on: Gate | None, *, quiet: bool, verbose: bool
) -> None:
    nothing_to_say = quiet or (report.errors and not report.documents)
    if form != "text" or output or not nothing_to_say:
        show(pieces(report, form, verbose=verbose, colour=True), output)
    failed = fail_on is not None and any(result.reaches(fail_on) for result in report.documents)
    finish(report.errors, report.warnings, quiet=quiet, failed=failed)
