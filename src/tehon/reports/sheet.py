"""A report as headed tables, written for a terminal or as a page with charts. For `calibrate` and `trial`."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from tehon.calibration.conclusions import arm_name
from tehon.calibration.results import Price, Study
from tehon.reports.console import heading, plain, table
from tehon.wording import Language, phrases, say


class Mark(Struct, frozen=True):
    """A figure that a page also draws: a point in its interval, on an axis from 0 to 1."""

    text: str
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return self.text


class Block(Struct, frozen=True):
    """A `folded` one is too long for a terminal, and closed at first on a page."""

    title: str
    lines: Sequence[str] = ()
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    folded: bool = False


def write(blocks: Iterable[Block], language: Language, form: str) -> str:
    """The first block is the report's head. Empty ones are left out."""
    blocks = [block for block in blocks if block.lines or block.rows]
    if form == "html":
        from tehon.reports.html.page import page

        return "".join(page(blocks[0].title, language, "sheet.html.j2", blocks=blocks))
    return "\n".join(_text(block) for block in blocks if not block.folded)


def _text(block: Block) -> str:
    lines = [heading(block.title), *(f"  {plain(line)}" for line in block.lines)]
    return "\n".join([*lines, *(table(block.columns, block.rows) if block.rows else ()), ""])


def prices(study: Study) -> Block:
    language, rows = study.language, []
    for arm in study.prices:
        cost, estimate = arm.cost, arm.cost.estimate
        counts = (
            cost.plans,
            cost.failures,
            estimate.requests,
            estimate.prompt_tokens,
            estimate.cached_tokens,
        )
        rows.append(
            [arm_name(arm.judge, arm.reference, language), *(f"{it:,}" if it else "" for it in counts)]
        )
    words = phrases("calibration", language)
    return Block(words["cost_heading"], [words["dry_run"]], words["price_columns"], rows)


def costs(arms: Iterable[Price], language: Language) -> Block:
    """Where a judge reports no tokens, the estimate stands in, marked with ~."""
    rows = []
    for arm in arms:
        cost, usage = arm.cost, arm.cost.usage
        unreported = not usage.prompt_tokens and (usage.requests or not cost.cached_replies)
        sent = f"~{cost.estimate.prompt_tokens:,}" if unreported else f"{usage.prompt_tokens:,}"
        received = f"{usage.output_tokens:,}" if usage.output_tokens else ""
        name = arm_name(arm.judge, arm.reference, language)
        rows.append(
            [name, cost.plans, cost.failures, cost.cached_replies or "", sent, received, cost.seconds]
        )
    columns = phrases("calibration", language)["cost_columns"]
    return Block(say(language, "calibration.cost_heading"), columns=columns, rows=rows)
