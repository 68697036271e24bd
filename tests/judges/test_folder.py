import pytest
from disk import link

from tehon.errors import JudgeError, JudgeUnavailable, ReplyPending
from tehon.judges import Request, open_judge

PLAN = Request("r1", "計画\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_reply_is_collected_once_it_is_saved(tmp_path, encoding):
    judge = open_judge(f"folder:{tmp_path}/plans")
    reply = tmp_path / "plans" / "r1.reply.md"
    with pytest.raises(ReplyPending) as caught:
        judge.ask(PLAN)
    assert str(reply.with_name("ID.reply.md")) in str(caught.value)
    assert reply.with_name("r1.plan.md").read_text(encoding="utf-8") == "計画\n"
    reply.touch()
    with pytest.raises(ReplyPending):
        judge.ask(PLAN)
    reply.write_text("回答", encoding=encoding)
    assert judge.ask(PLAN).text == "回答"


def test_it_is_the_same_judge_from_anywhere(tmp_path, monkeypatch):
    first = open_judge("folder:plans")
    monkeypatch.chdir(tmp_path)
    assert open_judge("folder:plans").identity == open_judge("folder:../plans").identity == first.identity
    assert (first.name, first.keeps_replies) == ("folder", True)


def test_symlinks_lead_nowhere_outside_the_folder(tmp_path):
    private, plans = tmp_path / "private", tmp_path / "plans"
    private.write_text("mine")
    plans.mkdir()
    for name in ("r1.plan.md", "r1.reply.md"):
        link(plans / name, private)
    with pytest.raises(JudgeError, match="outside"):
        open_judge(f"folder:{plans}").ask(PLAN)
    assert private.read_text() == "mine"


def test_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(JudgeUnavailable, match="cannot be written"):
        open_judge(f"folder:{tmp_path}/file").ask(PLAN)
