import pytest

from tehon.errors import JudgeError
from tehon.judges import FunctionJudge, Request


def test_plan_in_reply_out():
    judge = FunctionJudge("mine", str.upper)
    assert (judge.ask(Request("r1", "plan")).text, judge.structured, judge.trusted) == ("PLAN", False, False)
    assert judge.identity != FunctionJudge("other", str.upper).identity


@pytest.mark.parametrize(("function", "words"), [(int, "mine raised ValueError"), (len, "mine returned int")])
def test_a_failing_function_costs_one_request(function, words):
    with pytest.raises(JudgeError, match=words):
        FunctionJudge("mine", function).ask(Request("r1", "plan"))
