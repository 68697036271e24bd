"""What `tehon calibrate` and `tehon trial` have in common."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

import tehon
from tehon.cli import options
from tehon.cli.output import finish, progress_bar, show

shared_options = options.stack(
    options.paths,
    options.root,
    click.option("--judge", "judges", multiple=True, help=f"{options.JUDGE_HELP} Repeat it to compare."),
    *options.JUDGE_SETTINGS.values(),
    click.option(
        "--arm",
        "arms",
        multiple=True,
        type=click.Choice(["none", "digest", "full"]),
        help="How the reference is shown; repeatable. By default none and full (digest in a small context).",
    ),
    options.references,
    options.jobs,
    options.max_tokens,
    options.estimate,
    options.format_among(["text", "json", "html"]),
    options.output,
    options.language,
    options.quiet,
)


def _open_judges(specs: Sequence[str], base_url: str | None, **settings: Any) -> list["tehon.Judge"]:
    """`base_url` goes to the judges that have a server."""
    from tehon.judges.opening import has_server

    if not specs:
        options.refuse_judge_settings(base_url, *settings.values())
    served = [spec for spec in specs if has_server(spec)] or specs
    return [tehon.open_judge(it, base_url=base_url if it in served else None, **settings) for it in specs]


def study(
    work: Callable[..., Any],
    report: str,
    paths: tuple[Path, ...],
    form: str,
    output: Path | None,
    quiet: bool,
    **settings: Any,
) -> None:
    """Do the `work`, and write its result with the `report` module."""
    of_judges = {name: settings.pop(name) for name in options.JUDGE_SETTINGS}
    judges = _open_judges(settings.pop("judges"), **of_judges)
    with progress_bar("Judging", quiet=quiet, after=0) as progress:
        result = work(*paths, judges=judges, progress=progress, **settings)
    if form == "json" or (result.complete and (form == "html" or output or not quiet)):
        show(import_module(f"tehon.reports.{report}").render(result, form), output)
    finish(result.errors, result.warnings, quiet=quiet)
