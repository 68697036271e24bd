"""Putting one plan to one judge, whatever its kind and its context size."""

from contextlib import suppress

from tehon.errors import ContextOverflow, JudgeError, NoRoom, ReplyError
from tehon.grades.grade import ReferenceView
from tehon.judges.protocol import Usage
from tehon.judging.asker import Asker
from tehon.judging.by_viewpoint import ByViewpoint
from tehon.judging.outcome import Outcome
from tehon.judging.together import Together
from tehon.judging.whole_plan import WholePlan
from tehon.plans.plan import Plan
from tehon.plans.text import tokens

_REFITS = 6


def _way(plan: Plan, asker: Asker, context_size: int, view: ReferenceView | None) -> ByViewpoint | WholePlan:
    if not asker.judge.structured:
        return WholePlan(plan, context_size, view)
    if asker.together and len(plan.viewpoints) + len(plan.criteria) > 1:
        with suppress(NoRoom):  # One question leaves more room.
            return Together(plan, context_size, view)
    return ByViewpoint(plan, context_size, view)


def consult(plan: Plan, asker: Asker, view: ReferenceView | None = None) -> Outcome:
    """Never raises for a judge's fault: the outcome holds the error beside the answers that came."""
    outcome, cause = Outcome(), ""
    try:
        size = asker.context_size()
        for refits_left in reversed(range(_REFITS)):
            way = _way(plan, asker, size, view)
            outcome = Outcome(way.material, exchanges=outcome.exchanges)
            try:
                way.run(asker, outcome)
                break
            except ContextOverflow as overflow:
                if not refits_left:
                    raise
                asker.learn(overflow)
                cause = str(overflow)
                sent = max(tokens(it.shared + it.question) + it.max_tokens for it in way.requests())
                known = overflow.context_size or size
                size = known if known < size else min(size, sent) * 2 // 3
    except (JudgeError, ReplyError) as error:
        outcome.error = JudgeError(cause) if cause and isinstance(error, NoRoom) else error
    return outcome


def estimate(plan: Plan, asker: Asker, view: ReferenceView | None = None) -> Usage:
    """What `consult` would send. `cached_tokens` is the part that repeats the request before it."""
    usage, shared = Usage(), None
    for request in _way(plan, asker, asker.context_size(), view).requests():
        cost = tokens(request.shared) if request.shared else 0
        usage += Usage(1, cost + tokens(request.question), cost if request.shared == shared else 0)
        shared = request.shared
    return usage
