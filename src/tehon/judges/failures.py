"""What a failed exchange with a server means: whether to try again, and what to tell the user."""

import re

from tehon.errors import ContextOverflow, JudgeError, JudgeUnavailable
from tehon.judges.wire import Dropped, Endless, Failure, Refusal, Unreachable

LONGEST_WAIT = 120

_TOO_LONG = (
    r"exceed_context_size|context_length_exceeded|maximum context length|prompt is too long"
    r"|exceeds? (the )?(available |maximum )?context|context (size|length|window) (has been |was )?exceeded"
    r"|longer than the (context|maximum model) length|exceeds the maximum number of tokens"
)
_CONTEXT_SIZE = re.compile(r'"n_ctx":\s*(\d+)|maximum context length is (\d+)|(\d+) maximum')
_NO_CREDIT = r"insufficient_quota|credit balance"
_NO_MODEL = r"model_not_found|invalid model|model\b.{0,100}(not found|does not exist)"


def is_too_long(failure: BaseException) -> bool:
    return isinstance(failure, Refusal) and (failure.status == 413 or failure.mentions(_TOO_LONG))


def is_crowded(failure: BaseException) -> bool:
    """llama-server's slots share one context, and it fails all prompts that fit only one at a time."""
    return isinstance(failure, Refusal) and failure.status == 500 and is_too_long(failure)


def may_pass(failure: BaseException) -> bool:
    """Whether the same request may succeed in a moment."""
    if not isinstance(failure, Refusal):
        return isinstance(failure, Dropped)
    if failure.mentions(_NO_CREDIT) or (failure.retry_after or 0) > LONGEST_WAIT:
        return False
    return failure.status in (408, 409, 429) or failure.status >= 500


def explain(failure: Failure, who: str, said: str, model_hint: str) -> JudgeError:
    """`said` is the failure's text, made safe to show."""
    if isinstance(failure, Refusal):
        return _explain_refusal(failure, who, f"HTTP {failure.status}: {said or 'no message'}", model_hint)
    if isinstance(failure, Unreachable):
        return JudgeUnavailable(f"{who} cannot be reached ({said}). Start the server, or check its address.")
    if isinstance(failure, Dropped):
        return JudgeError(f"{who} dropped the connection ({said}). Check the server's log and run again.")
    if isinstance(failure, Endless):
        return JudgeError(f"{who} sent a reply that did not end, so it was cut off. Check the server.")
    return JudgeError(f"{who} sent something that is not a model's reply ({said}). Check the base URL.")


def _explain_refusal(refusal: Refusal, who: str, said: str, model_hint: str) -> JudgeError:
    if is_too_long(refusal):
        found = _CONTEXT_SIZE.search(refusal.body)
        size = int("".join(found.groups(""))) if found else None
        return ContextOverflow(f"The prompt is too long for {who} ({said}). Give it a larger context.", size)
    if refusal.status == 402 or refusal.mentions(_NO_CREDIT):
        return JudgeUnavailable(f"{who} has no credit left ({said}). Check the account.")
    if refusal.status in (401, 403):
        return JudgeUnavailable(f"{who} refused access ({said}). Check the API key.")
    if refusal.status in (404, 405) or refusal.objects_to(_NO_MODEL):
        return JudgeUnavailable(f"{who} was not found ({said}). {model_hint}")
    if refusal.status < 400:
        return JudgeUnavailable(
            f"{who} redirects elsewhere ({said}). Give the final address as the base URL."
        )
    if (refusal.retry_after or 0) > LONGEST_WAIT:
        return JudgeUnavailable(f"{who} asks to wait {refusal.retry_after:.0f} s ({said}). Run again then.")
    if refusal.status == 429:
        return JudgeUnavailable(f"{who} keeps limiting requests ({said}). Run again later, with fewer jobs.")
    return JudgeError(f"{who} failed ({said}). Check the server, and run again.")
