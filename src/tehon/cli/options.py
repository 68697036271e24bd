"""Options that several commands share. A group of them arrives as one value."""

import re
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any

import click

import tehon
from tehon.reports.formats import FORMATS
from tehon.wording import LANGUAGES

Command = Callable[..., None]
Decorator = Callable[[Any], Any]

PATH = click.Path(path_type=Path, readable=False)
POSITIVE = click.IntRange(min=1)


def flag(name: str, help: str) -> Decorator:
    return click.option(name, is_flag=True, help=help)


def format_among(forms: Iterable[str]) -> Decorator:
    return click.option("--format", "form", type=click.Choice(list(forms)), default="text", show_default=True)


def stack(*options: Decorator) -> Decorator:
    """Several options as one decorator, in the order of the help."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _group(argument: str, build: Callable[..., Any], options: dict[str, Decorator]) -> Decorator:
    """Options whose values go to `build`, whose result goes to the command as `argument`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**values: Any) -> None:
            own = {name: values.pop(name) for name in options}
            command(**values, **{argument: build(**own)})

        decorated: Command = stack(*options.values())(gathered)
        return decorated

    return decorate


def _shard(_context: click.Context, _option: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    if not (match := re.fullmatch(r"(\d{1,9})/(\d{1,9})", value)):
        raise click.BadParameter("write it as I/N, as in 2/4.")
    return int(match[1]), int(match[2])


def refuse_judge_settings(*values: object) -> None:
    """For a command that was given no judge."""
    if any(value is not None for value in values):
        raise tehon.UsageError(
            "--base-url, --context-size, --timeout and --together describe a judge. Add --judge."
        )


def _judge(judge: str | None, **settings: Any) -> "tehon.Judge | None":
    if judge is None:
        refuse_judge_settings(*settings.values())
        return None
    return tehon.open_judge(judge, **settings)


paths = _group(
    "paths",
    lambda given, path: (*given, *path),
    {
        "given": click.argument("given", metavar="[PATH]...", nargs=-1, type=PATH),
        "path": click.option("--path", multiple=True, type=PATH, help="The same as a PATH argument."),
    },
)
root = click.option("--root", type=PATH, help="The repository's root. Found from the paths by default.")
target = click.option("--target", type=click.Choice(["kata", "deliverable"]), help="SpecDojo's target.")
project = click.option("--project", metavar="ID", help="The SpecDojo project, if not the current one.")
language = click.option(
    "--lang", "language", type=click.Choice(LANGUAGES), help="Write in this language, not each document's."
)
quiet = click.option("-q", "--quiet", is_flag=True, help="No progress, warnings or text report: only errors.")
verbose = click.option("-v", "--verbose", is_flag=True, help="List every finding of every document.")
fresh = flag("--fresh", "Leave out earlier findings and stored grades.")
estimate = flag("--dry-run", "Ask nothing and store nothing: estimate the tokens.")
output = click.option("-o", "--output", type=PATH, metavar="FILE", help="Write the report to this file.")
text_or_json = format_among(["text", "json"])
reporting = stack(
    click.option("--inline/--no-inline", default=None, help="Write complete grades into the documents."),
    flag("--sidecar", "Also write SpecDojo's result file."),
    format_among(FORMATS),
    output,
    click.option(
        "--fail-on", type=click.Choice(["needs-work", "fail"]), help="Exit 1 on this verdict or a worse one."
    ),
    language,
    verbose,
    quiet,
)
jobs = click.option(
    "-j", "--jobs", type=POSITIVE, default=1, show_default=True, help="Documents judged at once."
)
max_tokens = click.option("--max-tokens", type=POSITIVE, help="Stop asking once this many tokens are spent.")

JUDGE_HELP = "openai:MODEL, ollama:MODEL, anthropic:MODEL, command:'PROGRAM ARGS', folder:DIR, or a name."
JUDGE_SETTINGS = {
    "base_url": click.option("--base-url", metavar="URL", help="The judge's server."),
    "context_size": click.option("--context-size", type=POSITIVE, help="The judge's context, in tokens."),
    "timeout": click.option("--timeout", type=float, metavar="SECONDS", help="Time limit for one request."),
    "together": click.option(
        "--together/--apart",
        default=None,
        help="Ask an API judge all viewpoints in one request, or one in each. "
        "[default: together at OpenAI and Anthropic, else apart]",
    ),
}
judge = _group("judge", _judge, {"judge": click.option("--judge", help=JUDGE_HELP), **JUDGE_SETTINGS})

references = _group(
    "references",
    lambda **values: tehon.References(**values),
    {
        "pinned": click.option(
            "--reference", "pinned", metavar="PATH_OR_ID", help="Compare with this document."
        ),
        "random": click.option(
            "--random-reference",
            "random",
            is_flag=True,
            help="Compare with a random good document of the kind.",
        ),
        "seed": click.option("--seed", type=int, help="Make the draw repeatable."),
        "pool": click.option(
            "--reference-pool",
            "pool",
            type=click.Choice(["good", "verified"]),
            default="good",
            help="verified: only documents that a trusted judge has passed.",
        ),
        "view": click.option(
            "--reference-view",
            "view",
            type=click.Choice(["full", "digest"]),
            help="By default, full where it fits.",
        ),
    },
)

filters = _group(
    "filters",
    lambda **values: tehon.Filters(**values),
    {
        "target": target,
        "project": project,
        "changed_only": flag(
            "--changed-only", "Only documents with no complete grade under today's conditions."
        ),
        "verdicts": click.option(
            "--verdict",
            "verdicts",
            multiple=True,
            type=click.Choice(["pass", "needs-work", "fail", "unjudged"]),
            help="Only those stored with this verdict.",
        ),
        "min_score": click.option(
            "--min-score", type=click.IntRange(0, 100), help="Only those stored at or above it."
        ),
        "max_findings": click.option(
            "--max-findings", type=click.IntRange(min=0), help="Only those stored with at most this many."
        ),
        "ungraded": flag("--ungraded", "Only those with no stored grade."),
        "incomplete": flag("--incomplete", "Only those whose stored grade has no score."),
        "rubric_outdated": flag("--rubric-outdated", "Only those graded under another rubric."),
        "dependency_changed": flag("--dependency-changed", "Only those whose catalog dependencies changed."),
        "rulebook_changed": flag("--rulebook-changed", "Only those whose related documents changed."),
        "shard": click.option("--shard", metavar="I/N", callback=_shard, help="Only the I-th of N shares."),
        "limit": click.option("--limit", type=POSITIVE, help="At most this many documents."),
    },
)
