import os
from pathlib import Path

import pytest
from corpus.layouts import adr, adrs, brief, findings, opened, page
from disk import link, write

from tehon.corpus.load import open_corpus
from tehon.errors import FileError, UsageError


def test_the_root_is_the_nearest_marked_folder_and_one_file_learns_from_all(tmp_path):
    write(tmp_path, adrs() | {".git/HEAD": ""})
    corpus = open_corpus([tmp_path / "adr/0001-choice.md"])
    assert (corpus.root, corpus.selected, len(corpus.paths)) == (tmp_path, ["adr/0001-choice.md"], 7)


def test_without_a_marker_the_root_is_the_working_folder_or_the_paths_own(tmp_path, monkeypatch):
    write(tmp_path, {"one/docs/a.md": "A", "two/b.md": "B"})
    monkeypatch.chdir(tmp_path / "one")
    assert open_corpus([]).selected == open_corpus([Path("docs")]).selected == ["docs/a.md"]
    assert open_corpus([Path("../two/b.md")]).root == tmp_path / "two"


@pytest.mark.parametrize(
    ("path", "complaint"),
    [("repo/no.md", "no such file"), ("other.md", "outside the root"), ("repo/a.txt", "not a Markdown")],
)
def test_bad_paths(tmp_path, path, complaint):
    write(tmp_path, {"other.md": "", "repo/a.txt": ""})
    with pytest.raises(UsageError, match=complaint):
        open_corpus([tmp_path / path], tmp_path / "repo")


def test_what_is_left_out_unless_named(tmp_path):
    skipped = ["build/a.md", "docs/b.tmp.md", "docs/private.md", "vendor/c.md", ".github/d.md"]
    skipped += ["node_modules/e.md", "out/f.plan.md", "out/f.reply.md"]
    kept = ["docs/UPPER.MD", "docs/keep.tmp.md", "docs/with space.markdown", "private.md"]
    files = dict.fromkeys([*skipped, *kept], "Text.")
    files |= {".gitignore": "build/\n*.tmp.md\n!\n", "docs/.gitignore": "private.md\n!keep.tmp.md\n"}
    assert opened(tmp_path, files | {"tehon.toml": 'exclude = ["vendor/"]'}).selected == kept
    named = open_corpus([tmp_path / "vendor/c.md", tmp_path / "build"])
    assert named.selected == ["build/a.md", "vendor/c.md"]


def test_naming_a_generated_specdojo_document_is_an_error(tmp_path):
    write(tmp_path, {".specdojo/x": "", "docs/generated/a.md": "A"})
    with pytest.raises(UsageError, match="generated"):
        open_corpus([tmp_path / "docs/generated/a.md"])


def test_links_never_lead_out_of_the_root(tmp_path, monkeypatch):
    root = write(tmp_path / "repo", {"tehon.toml": "", "a.md": "A"})
    write(tmp_path, {"outside/secret.md": "Secret", "outside/tehon.toml": ""})
    link(root / "secret.md", tmp_path / "outside/secret.md")
    link(root / "folder", tmp_path / "outside")
    link(root / "loop", root)
    link(root / ".tehon", tmp_path / "outside")
    monkeypatch.chdir(root)
    assert open_corpus([]).paths == ["a.md"]
    assert sorted(path.name for path in (tmp_path / "outside").iterdir()) == ["secret.md", "tehon.toml"]
    for path in ("secret.md", "folder", "folder/secret.md"):
        with pytest.raises(UsageError, match="outside the root"):
            open_corpus([Path(path)])


def test_a_broken_document_is_selected_and_spares_the_others(tmp_path):
    corpus = opened(tmp_path, adrs() | {"adr/bad.md": "---\nid: [\n---\n"})
    assert "adr/bad.md" in corpus.selected and "adr/bad.md" not in corpus.paths
    with pytest.raises(FileError, match="front matter, line"):
        corpus.document("adr/bad.md")
    assert findings(corpus, "adr/0001-choice.md") == []


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("exclde = []", "Did you mean `exclude`"),
        ("[kinds.adr]\ntemplte = 'a.md'", "Did you mean `template`"),
        ("judge = 'command:rm'", "may not choose `judge`"),
        ("base_url = 'http://127.0.0.1:1'", "may not choose `base_url`"),
        ("encoding = 'shift_jos'", "Did you mean `shift_jis`"),
        ("[rules]\nplaceholder = 'majr'", "Did you mean `major`"),
        ("[rules]\nplaceholdr = 'off'", "Did you mean `placeholder`"),
        ("rubric = '../rubric.yaml'", "outside the root"),
        ("[kinds.adr]\ntemplate = 'gone.md'", "is not a file"),
        ("exclude = [", "Mend the TOML"),
    ],
)
def test_bad_configuration(tmp_path, text, complaint):
    with pytest.raises(UsageError, match=f"{complaint}"):
        findings(opened(tmp_path, {"tehon.toml": text, "a.md": "A"}), "a.md")


def test_configured_kind_statuses_template_severities_and_encoding(tmp_path):
    config = """encoding = "shift_jis"
        rules = {placeholder = "blocker", empty-section = "off"}
        kinds.note = {paths = ["x/", "y/*.md"], good_statuses = ["Live"], template = ".github/form.md"}"""
    files = {"x/a.md": adr("a", "live"), "y/b.md": adr("b"), ".github/form.md": page("Form", ("Risks",))}
    files["y/c.md"] = "# 題\n\n## 空の節\n\n## 本文\n\nTODO: あとで書く\n".encode("shift_jis")
    corpus = opened(tmp_path, files | {"tehon.toml": b"\xef\xbb\xbf" + config.encode()})
    assert corpus.good_peers("y/c.md") == ["x/a.md"]
    assert brief(corpus, "y/c.md") == [("missing-section", "major"), ("placeholder", "blocker")]


def everything(corpus):
    return {path: findings(corpus, path) for path in corpus.paths}


def test_a_warm_run_sees_a_change_to_the_norm_and_to_a_link_s_target(tmp_path):
    draft = adr("new", "draft", Consequences=None, Decision="See [it](0001-choice.md#context). " * 9)
    before = everything(opened(tmp_path / "warm", adrs() | {"adr/new.md": draft}))
    changes = {f"adr/000{n}-choice.md": adr(f"adr-{n}", Context=None, Consequences=None) for n in (1, 2, 3)}
    warm = everything(opened(tmp_path / "warm", changes))
    assert warm == everything(opened(tmp_path / "cold", adrs() | {"adr/new.md": draft} | changes))
    assert warm["adr/new.md"] != before["adr/new.md"]


def test_an_edit_within_one_tick_of_the_clock_is_seen(tmp_path, monkeypatch):
    write(tmp_path, {"a.md": adr("one")})
    frozen, stat = (tmp_path / "a.md").stat(), os.stat
    monkeypatch.setattr(
        os, "stat", lambda path, **more: frozen if str(path).endswith("a.md") else stat(path, **more)
    )
    assert opened(tmp_path).name_of("a.md") == "one"
    assert opened(tmp_path, {"a.md": adr("two")}).name_of("a.md") == "two"


def test_unchanged_files_are_not_parsed_again(tmp_path, monkeypatch):
    cold = everything(opened(tmp_path, adrs() | {"adr/new.md": adr("new", "draft", Decision="TBD")}))
    monkeypatch.delattr("tehon.documents.document.parse_body")
    assert everything(opened(tmp_path)) == cold


@pytest.mark.parametrize("damage", [lambda data: data[:99], lambda data: data.replace(b"adr-1", b"adr-9")])
def test_a_damaged_cache_is_rebuilt(tmp_path, damage):
    opened(tmp_path, adrs())
    cache = tmp_path / ".tehon/cache/documents.msgpack"
    cache.write_bytes(damage(cache.read_bytes()))
    assert opened(tmp_path).name_of("adr/0001-choice.md") == "adr-1"


def test_a_tree_that_takes_no_cache_is_still_graded(tmp_path):
    assert len(opened(tmp_path, adrs() | {".tehon": "a file is in the way"}).paths) == 7
