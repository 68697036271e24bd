"""Arms: the judges, and the ways of showing them a reference, that are compared on the same input."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from tehon.errors import UsageError
from tehon.grades.grade import ReferenceView
from tehon.judges import Judge
from tehon.plans.material import DEFAULT_CONTEXT
from tehon.references.choose import References

View = Literal["none", "digest", "full"]
VIEWS: tuple[View, ...] = get_args(View)
# In tokens. A smaller context seldom holds a whole reference beside the document.
_ROOMY = 32_000


@dataclass(frozen=True, eq=False)
class Arm:
    """`name` is the judge's, numbered where two judges share one."""

    judge: Judge
    name: str
    reference: View

    @property
    def view(self) -> ReferenceView | None:
        return None if self.reference == "none" else self.reference


def arms_for(judges: Sequence[Judge], views: Sequence[View], references: References) -> list[Arm]:
    """Without `views`, each judge goes without a reference and with one."""
    if unknown := set(views).difference(VIEWS):
        raise UsageError(f"Unknown arm {min(unknown)!r}. Use one of {', '.join(VIEWS)}.")
    if views and references.view and references.view not in views:
        raise UsageError(f"--reference-view and --arm disagree. Add --arm {references.view}.")
    if set(views) == {"none"} and (references.pinned or references.random):
        raise UsageError("--arm none shows no reference. Add --arm full, or leave the reference out.")
    arms = []
    for number, judge in enumerate(judges, 1):
        shared = sum(other.name == judge.name for other in judges) > 1
        name = f"{judge.name} #{number}" if shared else judge.name
        chosen = views or ("none", references.view or _view_that_fits(judge))
        arms += [Arm(judge, name, view) for view in VIEWS if view in chosen]
    return arms


def drawn_unless_pinned(references: References) -> References:
    return references if references.pinned else replace(references, random=True)


def _view_that_fits(judge: Judge) -> View:
    return "full" if (judge.context_size() or DEFAULT_CONTEXT) >= _ROOMY else "digest"
