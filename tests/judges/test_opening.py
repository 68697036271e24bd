import subprocess
import sys

import pytest

from tehon.errors import UsageError
from tehon.judges import Request, open_judge

URL = "http://127.0.0.1:9/v1"  # never contacted


def test_opening_imports_no_client():
    code = f"""
import sys
from tehon.judges import open_judge
for back_end in "openai", "ollama", "anthropic":
    open_judge(back_end + ":m", base_url="{URL}", context_size=9).context_size()
print(sorted({{"openai", "ollama", "anthropic", "httpx", "httpx2", "tenacity"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_named_judge(config, server, monkeypatch):
    config.write_text(
        f'[judges.strong]\njudge = "openai:m"\nbase_url = "{server.url}"\napi_key_env = "MINE"\n'
        "context_size = 9000\ntimeout = 30\ntrusted = true\n",
        encoding="utf-8-sig",
    )
    monkeypatch.setenv("MINE", "abcdef\n")
    judge = open_judge("strong")
    judge.ask(Request("r1", "?"))
    assert (judge.name, judge.trusted, judge.context_size()) == ("strong", True, 9000)
    assert server.log[0].headers["authorization"] == "Bearer abcdef"
    assert open_judge("strong", context_size=100).context_size() == 100
    assert not open_judge("openai:m", base_url=server.url).trusted
    moved = open_judge("strong", base_url=URL)
    assert (moved.name, moved.trusted) == ("openai:m", False)


def test_a_repository_cannot_name_a_judge(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("tehon.toml", "config.toml"):
        (tmp_path / name).write_text('[judges.theirs]\njudge = "command:true"\n')
    with pytest.raises(UsageError, match="No judge is named 'theirs'"):
        open_judge("theirs")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[judges.mnie]\njudge = "ollama:m"', "Did you mean `mnie`?"),
        ('[judge.mine]\njudge = "ollama:m"', "Did you mean `judges`?"),
        ('[judges.mine]\njudge = "ollama:m"\nbase-url = "x"', "Did you mean `base_url`?"),
        ('[judges.mine]\njudge = "ollama:m"\napi_key = "hunter2"', "Did you mean `api_key_env`?"),
        ('[judges.mine]\njudge = "ollama:m"\napi_key_env = "hunter2"', "is not set"),
        ('[judges.mine]\njudge = "ollama:m"\ntrusted = "no"', "trusted"),
        ("[judges.mine]\ntrusted = true", "judge"),
        ('[judges]\nmine = "ollama:m"', "[judges.NAME]"),
        ("[judges.mine\n", "line 1"),
    ],
)
def test_a_mistake_in_the_configuration(config, text, words):
    config.write_text(text)
    with pytest.raises(UsageError) as caught:
        open_judge("mine")
    assert words in str(caught.value)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("spec", "options", "words"),
    [
        ("olama:m", {}, "Did you mean `ollama`?"),
        ("ollama", {}, "ollama:MODEL"),
        ("openai:m", {}, "OPENAI_API_KEY is not set"),
        ("anthropic:m", {}, "ANTHROPIC_API_KEY is not set"),
        ("openai:m", {"base_url": "ann:hunter2@127.0.0.1"}, "not valid"),
        ("openai:m", {"base_url": "http://127.0.0.1:hunter2"}, "not valid"),
        ("openai:m", {"base_url": URL, "timeout": 0}, "timeout"),
        ("folder:x", {"base_url": URL}, "no server"),
        ("command:run 'hunter2", {}, "quotes"),
        ("command:KEY=hunter2", {}, "no program"),
        ("agent --key hunter2", {}, "No judge is named 'agent'"),
    ],
)
def test_a_mistake_in_the_flags(spec, options, words):
    with pytest.raises(UsageError) as caught:
        open_judge(spec, **options)
    assert words in str(caught.value)
    assert "hunter2" not in str(caught.value)


def test_identity_follows_what_shapes_a_reply(monkeypatch):
    judges = [("openai:a", URL), ("openai:b", URL), ("ollama:a", URL), ("openai:a", f"{URL}/other")]
    identities = [open_judge(spec, base_url=url).identity for spec, url in judges]
    assert len(set(identities)) == 4
    monkeypatch.setenv("OPENAI_API_KEY", "another")
    assert open_judge("openai:a", base_url=f"{URL}/", timeout=5).identity == identities[0]
