"""Each score's shift beside its noise, and the findings that moved."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from tehon.calibration.conclusions import arm_name
from tehon.calibration.shifts import Change, Shift, Showing
from tehon.calibration.trials import Trial
from tehon.reports.json import to_json
from tehon.reports.sheet import Block, Mark, costs, prices, write
from tehon.wording import Language, phrases, say

_NOISE = {True: "beyond_noise", False: "within_noise", None: "unknown_noise"}


def render(result: Trial, form: str = "text") -> str:
    """As "text", "json" or "html"."""
    return to_json(result) if form == "json" else write(_blocks(result), result.language, form)


def _blocks(result: Trial) -> Iterator[Block]:
    language, words = result.language, phrases("calibration", result.language)
    if result.dry_run:
        yield prices(result)
        return
    drawn = words["trial_drawn"].format(
        documents=len(result.documents), repeat=result.repeat, seed=result.seed
    )
    yield Block(words["trial_title"], [drawn, words["trial_noise"]])
    names = [arm_name(arm.judge, arm.reference, language) for arm in result.arms]
    shifts: dict[str, list[Shift]] = defaultdict(list)
    for tried in result.documents:
        title = words["trial_reference"].format(path=tried.path, reference=tried.reference)
        rows = [_scores(it, names[it.arm], language) for it in tried.arms]
        yield Block(title if tried.reference else tried.path, (), words["scores_columns"], rows)
        answered = {it.arm: len(it.scores) for it in tried.arms}
        for arm, shift in ((it.arm, it.shift) for it in tried.arms if it.shift):
            pair = words["against"].format(arm=names[arm], baseline=names[shift.baseline])
            shifts[pair].append(shift)
            changes = [_change(it, answered[shift.baseline], answered[arm], language) for it in shift.changes]
            yield Block(f"{tried.path}: {pair}", (), words["changes_columns"], changes)
    yield costs(result.arms, language)
    summaries = [_summary(pair, own, language) for pair, own in shifts.items()]
    yield Block(words["conclusions_heading"], [*summaries, words["trial_caveat"]] if summaries else ())


def _scores(shown: Showing, name: str, language: Language) -> list[object]:
    words, shift = phrases("calibration", language), shown.shift
    mean: Mark | str = "-"
    if shown.mean is not None:
        mean = Mark(f"{shown.mean:g}", shown.mean / 100, min(shown.scores) / 100, max(shown.scores) / 100)
    return [
        name,
        ", ".join(words["run_failed"] if run.score is None else str(run.score) for run in shown.runs),
        mean,
        "" if shown.noise is None else shown.noise,
        f"{shift.points:+g}" if shift else "",
        words[_NOISE[shift.beyond_noise]] if shift else "",
        shown.unsteady or "",
    ]


def _change(change: Change, before: int, after: int, language: Language) -> list[object]:
    return [
        say(language, f"calibration.change_{change.change}"),
        " → ".join(filter(None, (change.was, change.now))),
        f"{change.before}/{before} → {change.after}/{after}",
        change.finding.line,
        change.finding.message,
    ]


def _summary(pair: str, shifts: list[Shift], language: Language) -> str:
    known = [it.beyond_noise for it in shifts if it.beyond_noise is not None]
    return say(
        language,
        "calibration.trial_summary" if known else "calibration.trial_summary_once",
        arms=pair,
        points=fmean(it.points for it in shifts),
        beyond=sum(known),
        documents=len(known),
    )
