"""The commands on copies of real repositories, found through TEHON_CORPORA."""

import pytest
from disk import copy_corpus, real_corpus
from repository import Repository, judged_findings, reply

KATA = "docs/ja/specdojo"


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    def copy(name):
        root = copy_corpus(name, tmp_path / name)
        monkeypatch.chdir(root)
        return Repository(root)

    return copy


@pytest.mark.parametrize(
    ("name", "folder", "status"), [("eips", "EIPS/", "final"), ("specdojo", f"{KATA}/rulebooks/", "ready")]
)
def test_few_good_documents_get_a_major_and_none_passes_unread(copy_of, name, folder, status):
    documents = copy_of(name).json("grade")["documents"]
    good = [it for it in documents if it["path"].startswith(folder) and it["status"] == status]
    assert len(good) >= 17
    assert sum(it["verdict"] != "unjudged" for it in good) <= 0.12 * len(good)
    assert "pass" not in {it["verdict"] for it in documents}


def test_the_whole_loop_on_a_specdojo_project(copy_of):
    repo, path = copy_of("specdojo"), f"{KATA}/samples/opr-batch-sample.md"
    original = repo.read(path)
    assert repo.graded(path)["verdict"] in ("needs-work", "fail")
    planned, text = repo.plan("--random-reference", "--target", "kata", path=path)
    assert "良い実例（比較リファレンス）" in text
    assert "opd-rulebook.md" in text
    line = len(original.rstrip().split("\n"))
    block = f"LEVEL: 2\nFINDING major line={line}: <条件> が曖昧。"
    document = repo.apply(reply(plan=planned["id"], verifiability=block), "--inline", path=path)
    assert f"    reference: {document['reference']}\n" in repo.read(path)
    assert "specdojo:finding" in repo.read(path)
    repo.run("validate")
    repo.write(path, repo.read(path).replace("\n# ", "\n# 改訂 ", 1))
    assert "stale" in repo.run("validate", exits=1).stdout
    assert repo.run("list", path, "--changed-only").stdout == f"{path}\n"
    assert "<条件> が曖昧。" in repo.plan(path=path)[1]
    repo.run("strip")
    assert repo.read(path) == original.replace("\n# ", "\n# 改訂 ", 1)


@pytest.mark.parametrize("form", ["inline", "sidecar"])
def test_findings_carry_over_from_specdojos_own_records(copy_of, form):
    repo, path = copy_of("specdojo"), f"{KATA}/samples/opr-support-sample.md"
    graded = real_corpus("specdojo-graded")
    if form == "inline":
        repo.write(path, (graded / "opr-support-sample.md").read_bytes())
    else:
        name = "specdojo.opr-support-sample.yaml"
        repo.write(f"docs/ja/projects/prj-0001/execution/grade/results/{name}", (graded / name).read_bytes())
    assert repo.run("list", "--verdict", "fail").stdout == f"{path}\n"
    assert "E1 " in repo.plan(path=path)[1]
    document = repo.apply(reply(), path=path)
    assert judged_findings(document)[0]["severity"] == "blocker"
    assert document["verdict"] == "fail"
