"""`tehon doctor`."""

import click

from tehon.cli import options
from tehon.cli.output import show
from tehon.errors import UsageError
from tehon.judges import Judge
from tehon.judges.checkup import check
from tehon.reports.console import plain
from tehon.reports.json import to_json


@click.command("doctor", short_help="Check that a judge answers, and show its context size.")
@options.judge
@options.text_or_json
def doctor_command(judge: Judge | None, form: str) -> None:
    """Ask a judge one small question. No document is sent.

    \b
    Example:
      tehon doctor --judge openai:MODEL --base-url http://127.0.0.1:8080/v1
    """
    if judge is None:
        raise UsageError("There is no judge to check. Name one with --judge.")
    result = check(judge)
    size = f"{result.context_size} tokens" if result.context_size else "unknown; give it with --context-size"
    lines = [
        f"{plain(result.name)} answered in {result.seconds:.1f} s.",
        f"Context size: {size}",
        f"Kept to the format: {'yes' if result.kept_format else 'no'}",
        f"Trusted: {'yes' if result.trusted else 'no'}",
        "Whether it finds real defects is another matter: `tehon calibrate` measures that.",
    ]
    show(to_json(result) if form == "json" else "\n".join(lines) + "\n")
