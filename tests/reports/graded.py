"""Reports to render, from real runs."""

from click.testing import CliRunner
from disk import copy_examples

import tehon
from tehon.cli.main import cli
from tehon.rubrics.load import built_in

DRAFT = "adr/0008-rate-limit-carrier-requests.md"
UNFINISHED = "# Notes\n\nThe limit is TBD.\n"


def examples_in(folder):
    root = copy_examples(folder / "examples")
    (root / "tehon.toml").touch()
    return root


def printed(form, *arguments, code=0):
    result = CliRunner().invoke(
        cli, ["grade", "--format", form, *map(str, arguments)], catch_exceptions=False
    )
    assert result.exit_code == code, result.stderr
    return result.stdout


def judged(path, *findings, name="stand-in", **settings):
    """Each finding is a line, a quote and a message, and is a major under the first viewpoint."""
    first, *others = (viewpoint.id for viewpoint in built_in("en").viewpoints)
    lines = [f"[VIEWPOINT {first}]", f"LEVEL: {2 if findings else 4}"]
    lines += [f"FINDING major line={line}: {message}\nQUOTE: {quote}" for line, quote, message in findings]
    lines += ["[END VIEWPOINT]", *(f"[VIEWPOINT {it}]\nLEVEL: 4\n[END VIEWPOINT]" for it in others)]
    report = tehon.grade(path, judge=tehon.FunctionJudge(name, lambda _: "\n".join(lines)), **settings)
    assert not report.errors
    return report
