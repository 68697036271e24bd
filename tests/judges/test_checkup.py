import pytest
from fake_server import Answer

from tehon.judges import FunctionJudge, open_judge
from tehon.judges.checkup import check


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ('{"quote": "サーバーを再起動する。", "level": 4}', True),
        ('{"quote": "Something else.", "level": 4}', False),
        ('{"quote": "Restart the server.", "level": 5}', False),
        ("It is clear.", False),
        (Answer("{", cut=True), False),
    ],
)
def test_a_structured_judge(server, reply, kept):
    server.handler = lambda body: reply
    found = check(open_judge("openai:m", base_url=server.url))
    assert (found.name, found.context_size, found.usage.requests) == ("openai:m", 32768, 1)
    assert found.kept_format is kept


@pytest.mark.parametrize(
    ("function", "kept"), [(lambda plan: "- **LEVEL:** 3", True), (lambda plan: plan, False)]
)
def test_a_judge_that_answers_in_markers(function, kept):
    found = check(FunctionJudge("mine", function, trusted=True))
    assert (found.kept_format, found.trusted) == (kept, True)
