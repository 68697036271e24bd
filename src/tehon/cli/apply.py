"""`tehon apply`."""

import os
import sys
from pathlib import Path
from typing import Any

import click

import tehon
from tehon.answers.submission import Submission, submitted_from
from tehon.cli import options
from tehon.cli.output import show
from tehon.cli.reporting import Gate, deliver
from tehon.errors import FileError, UsageError
from tehon.files import read_bytes, read_stream
from tehon.reports.json import to_json


@click.command("apply", short_help="Check a judge's reply and record the grade.")
@options.paths
@options.root
@click.option("--analysis-from", type=options.PATH, metavar="REPLY", help="The reply; - is standard input.")
@click.option(
    "--from", "submission", type=options.PATH, metavar="JSON", help="A GradeSubmission; - likewise."
)
@click.option("--by", required=True, metavar="NAME", help="The judge that replied.")
@click.option(
    "--plan", type=options.PATH, metavar="FILE", help="The plan answered, if the reply does not say."
)
@click.option("--reference", metavar="PATH_OR_ID", help="The reference shown, if there was no plan.")
@options.flag("--body-lines", "The reply counts lines from the end of the front matter, as SpecDojo does.")
@click.option(
    "--submission-out", type=options.PATH, metavar="FILE", help="Also write it as a GradeSubmission."
)
@options.flag("--dry-run", "Check the reply and show the grade, but store nothing.")
@options.fresh
@options.target
@options.project
@options.reporting
def apply_command(
    paths: tuple[Path, ...],
    analysis_from: Path | None,
    submission: Path | None,
    submission_out: Path | None,
    form: str,
    output: Path | None,
    fail_on: Gate | None,
    quiet: bool,
    verbose: bool,
    **settings: Any,
) -> None:
    """Check a reply to a plan against the document at PATH, and record the grade.

    \b
    Examples:
      tehon apply docs/adr/0012-queue.md --analysis-from reply.txt --by my-agent
      tehon apply docs --from submission.json --by my-agent --inline
    """
    replies = [_read(file) for file in (analysis_from, submission) if file]
    if not replies:
        raise UsageError("There is no reply to apply. Give --analysis-from REPLY or --from JSON.")
    agreeing = replies[1] if len(replies) > 1 else None
    report = tehon.apply(*paths, reply=replies[0], agreeing=agreeing, **settings)
    if submission_out and report.documents:
        entries = (
            submitted_from(it.path, it.grade.judgement) for it in report.documents if it.grade.judgement
        )
        show(
            to_json(Submission(rubric=report.documents[0].rubric.id, documents=tuple(entries))),
            submission_out,
        )
    deliver(report, form, output, fail_on, quiet=quiet, verbose=verbose)


def _read(file: Path) -> bytes:
    if str(file) == "-":
        return read_stream(sys.stdin.buffer, "standard input")
    try:
        return read_bytes(file, str(file))
    except FileError as error:
        if os.path.lexists(file):
            raise
        raise UsageError(str(error)) from error
