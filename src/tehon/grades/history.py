"""Why a score moved."""

from itertools import pairwise

from msgspec import Struct

from tehon.grades.grade import Conditions, Verdict


class Entry(Struct, frozen=True, kw_only=True):
    """One stored score."""

    graded_at: str
    verdict: Verdict
    score: int | None
    conditions: Conditions


class Step(Struct, frozen=True):
    """An entry, and what `changed` since the one before: text, related, reference, judge or rubric.

    `shift` is given only where the two scores are `comparable`.
    """

    entry: Entry
    changed: tuple[str, ...] = ()
    comparable: bool = True
    shift: int | None = None


def differences(old: Conditions, new: Conditions, *, view: bool = True) -> tuple[str, ...]:
    """Whether the reference is shown whole is known only once a judge is asked: `view` can leave it out."""

    def aspects(it: Conditions) -> dict[str, object]:
        return {
            "text": it.text_hash,
            "related": (it.related_hash, it.dependencies_hash),
            "reference": (it.reference_hash, view and it.reference_view),
            "judge": (it.judge, it.judge_hash),
            "rubric": it.rubric_hash,
        }

    before = aspects(old)
    return tuple(name for name, value in aspects(new).items() if value != before[name])


def steps(entries: tuple[Entry, ...]) -> tuple[Step, ...]:
    result = [Step(entry) for entry in entries[:1]]
    for old, new in pairwise(entries):
        changed = differences(old.conditions, new.conditions)
        if old.score is None or new.score is None or not set(changed) <= {"text"}:
            result.append(Step(new, changed, comparable=False))
        else:
            result.append(Step(new, changed, shift=new.score - old.score))
    return tuple(result)
