"""A document's scores, and why each moved."""

from tehon.grades.history import Step
from tehon.reports.console import heading, plain, table
from tehon.wording import Language, phrases, say
from tehon.workflows.stored import History


def cause(step: Step, language: Language, *, first: bool = False) -> str:
    if first:
        return say(language, "report.history_first")
    if step.comparable:
        return say(language, f"report.history_{'shift' if step.changed else 'repeat'}", shift=step.shift)
    if set(step.changed) <= {"text"}:
        return say(language, "report.history_incomplete")
    what = (", " if language == "en" else "・").join(
        say(language, f"report.changed_{it}") for it in step.changed
    )
    return say(language, f"report.history_apart{'' if 'text' in step.changed else '_same_text'}", what=what)


def render(history: History) -> str:
    language = history.language
    if not history.steps:
        return plain(say(language, "report.history_none", path=history.path)) + "\n"
    rows = [
        (
            step.entry.graded_at[:16].replace("T", " "),
            "-" if step.entry.score is None else step.entry.score,
            step.entry.verdict,
            step.entry.conditions.judge,
            step.entry.conditions.reference or "",
            cause(step, language, first=not number),
        )
        for number, step in enumerate(history.steps)
    ]
    return (
        "\n".join([heading(history.path), *table(phrases("report", language)["history_columns"], rows)])
        + "\n"
    )
