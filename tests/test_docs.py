"""The examples in the README and the manual run as they are written."""

import re
import shlex
import shutil

import pytest
from disk import EXAMPLES, PROJECT
from repository import Repository, reply, sound


def blocks(page, language):
    text = (PROJECT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "README.ja.md"])
def test_the_readmes_commands(page, tmp_path, monkeypatch, server):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    clone, server.handler = Repository(tmp_path), sound
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.md")}
    script = "".join(blocks(page, "sh"))
    script = script.replace("$doc", re.search(r"doc=(\S+)", script)[1])
    script = script.replace("ollama:MODEL", f"ollama:MODEL --base-url {server.url}")
    outputs = []
    for command in re.findall(r"(?:^|/bin/)tehon (.*)", script, re.MULTILINE):
        arguments = shlex.split(command, comments=True)
        outputs.append(clone.run(*arguments).stdout)
        if arguments[0] == "plan":
            plan = re.search(r"PLAN: (\w+)", clone.read(outputs[-1].strip()))[1]
            clone.write("reply.txt", reply(plan=plan, focus="LEVEL: 3\nFINDING minor: It wanders."))
    assert len(outputs) == 12
    assert blocks(page, "text")[0].partition("\n")[2] in outputs[0]
    assert before == {path: path.read_bytes() for path in before}


def test_ci_runs_the_readmes_test_command():
    assert blocks("README.md", "sh")[1] == blocks("README.ja.md", "sh")[1]
    assert blocks("README.md", "sh")[1] in (PROJECT / ".ci/run").read_text(encoding="utf-8")


def test_the_api_examples(repo, capsys):
    for code in blocks("docs/api.md", "python"):
        exec(code, {})
    assert 'adr/0008-rate-limit-carrier-requests.md:33 No "Consequences"' in capsys.readouterr().out
    assert len(repo.records()) == 10


def test_the_rubric_example(repo):
    repo.write("tehon.toml", 'rubric = "rubric.yaml"\n')
    repo.write("rubric.yaml", blocks("docs/rubric.md", "yaml")[0])
    viewpoints = repo.plan()[0]["viewpoints"]
    assert ("rollback" in viewpoints, "focus" in viewpoints) == (True, False)


def test_the_docs_have_no_dead_link(tmp_path):
    for name in ("docs", "src", "benchmarks", "examples"):
        shutil.copytree(PROJECT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for page in PROJECT.glob("*.md"):
        shutil.copy(page, tmp_path)
    documents = Repository(tmp_path).json("grade", tmp_path)["documents"]
    rules = [
        (it["path"], finding["rule"], finding["message"]) for it in documents for finding in it["findings"]
    ]
    assert [it for it in rules if it[1].startswith("dead-")] == []
