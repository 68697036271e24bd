import msgspec
import pytest
from corpus.layouts import KATA, LAYOUTS, adr, adrs, brief, findings, kata, opened, page, specdojo

from tehon.corpus.explain import explain
from tehon.corpus.starter import starter_config


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_needs_no_configuration(tmp_path, layout):
    files, draft, lacking, template = layout()
    corpus = opened(tmp_path, files)
    [finding] = findings(corpus, draft)
    assert (finding.rule, finding.severity) == ("missing-section", "major")
    assert lacking in finding.message
    assert len(corpus.good_peers(draft)) >= 7
    assert corpus.related(draft) == ([template] if template else [])
    assert {path: found for path in corpus.paths if path != draft and (found := brief(corpus, path))} == {}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_starter_configuration_reproduces_what_was_found(tmp_path, layout):
    files, draft, _, _ = layout()

    def state(corpus):
        found = {path: findings(corpus, path) for path in corpus.paths}
        return corpus.kind_of(draft).name, corpus.good_peers(draft), corpus.related(draft), found

    before = opened(tmp_path, files)
    after = opened(tmp_path, {"tehon.toml": starter_config(before)})
    assert state(after) == state(before)
    assert after.kind_of(draft).declared


def test_an_explanation_gives_reasons(tmp_path):
    files, draft, _, template = LAYOUTS[-1]()
    told = msgspec.json.decode(msgspec.json.encode(explain(opened(tmp_path, files), draft)))
    assert (told["kind"], told["status"], told["template"]) == ("keps", "provisional", template)
    assert "kep.yaml" in told["status_reason"]
    assert "7 other good documents" in told["norm_reason"]
    assert told["related"] == [{"path": template, "reason": "its template"}]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("---\nStatus: Ready\n---\n# A\n\nText.", "ready"),
        ('+++\nstatus = "Approved"\n+++\n# A\n\nText.', "approved"),
        ("# A\n\n* Status: accepted on 3 May\n", "accepted"),
        ("# A\n\n**Status:** ✅ Accepted\n", "accepted"),
        ("# A\n\n| Key | Value |\n|-|-|\n| Status | Rejected |\n", "rejected"),
        ("# A\n\n## Status\n\nSuperseded by [2](b.md)\n", "superseded"),
        ("# A\n\n## ステータス\n\n承認済み（2024年）\n", "承認済み"),
        ("# A\n\nステータス：提案中\n", "提案中"),
        ("---\ndraft: true\n---\nText.", "draft"),
        ("# A\n\nStatus: 404 means that it is gone\n", ""),
    ],
)
def test_statuses(tmp_path, text, status):
    assert opened(tmp_path, {"a.md": text}).status_of("a.md") == status


def test_a_document_without_front_matter_is_of_its_neighbours_kind_but_not_good(tmp_path):
    corpus = opened(tmp_path, adrs() | {"adr/new.md": page("New")})
    assert corpus.kind_of("adr/new.md") == corpus.kind_of("adr/0001-choice.md")
    assert "adr/new.md" not in corpus.good_peers("adr/0001-choice.md")
    assert brief(corpus, "adr/new.md") == [("front-matter", "major")]


def test_a_site_s_pages_are_good_unless_drafts(tmp_path):
    files = {f"posts/{name}.md": page(name, front={"draft": "true"}) for name in "ab"}
    corpus = opened(tmp_path, files | {"posts/c.md": page("c"), "posts/empty.md": ""})
    assert corpus.good_peers("posts/a.md") == ["posts/c.md"]


def test_folders_with_different_outlines_are_different_kinds(tmp_path):
    files = {f"docs/adr/{n}.md": page(f"a{n}") for n in range(3)}
    files |= {f"docs/incidents/{n}.md": page(f"i{n}", ("Context", "Timeline", "Cause")) for n in range(3)}
    assert opened(tmp_path, files).good_peers("docs/adr/0.md") == ["docs/adr/1.md", "docs/adr/2.md"]


def test_a_shared_id_names_neither_document(tmp_path):
    corpus = opened(tmp_path, {"a.md": adr("same"), "b.md": adr("same"), "c.md": adr("own")})
    assert [corpus.name_of(path) for path in corpus.paths] == ["a.md", "b.md", "own"]


def test_specdojo_kinds_and_related_documents(tmp_path):
    files = specdojo()
    files[f"{KATA}/samples/data-sample.yaml"] = "id: specdojo:data-sample\nrulebook: specdojo:run-rulebook\n"
    files["docs/ja/product/run.md"] = kata("run", "operations", "# 運用\n", rulebook="specdojo:run-rulebook")
    files[f"{KATA}/generated/view.md"] = "# View\n"
    corpus = opened(tmp_path, files)
    rulebook, sample = f"{KATA}/rulebooks/run-rulebook.md", f"{KATA}/samples/run-sample.md"
    assert (corpus.kind_of(sample).name, corpus.kind_of(sample).declared) == ("sample", True)
    assert corpus.related(rulebook) == [f"{KATA}/samples/data-sample.yaml", sample]
    assert corpus.related("docs/ja/product/run.md") == [rulebook, sample]
    assert corpus.find("specdojo:data-sample") == f"{KATA}/samples/data-sample.yaml"
    assert f"{KATA}/generated/view.md" not in corpus.paths


@pytest.mark.parametrize(
    ("head", "status"),
    [
        ("## Status\n\n- **提案日**: 2024-01-01\n- **状態**: Accepted", "accepted"),
        ("## ステータス / Status\n\n採用済", "採用"),
        ("## ステータス\n\n2024/01/02 承認する", "承認"),
        ("## ステータス\n\n承認待ち", "承認待ち"),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted", "accepted"),
        ("## Status\n\n~~Proposed~~ Accepted", "accepted"),
        ("## Status\n\nNot yet.\n\nAccepted records do not change.", ""),
        ("Date: 2024-01-01 | Status: Accepted", "accepted"),
        ("| Date | Status |\n|-|-|\n| 2024-01-01 | Accepted |", "accepted"),
        ("| Task | Status |\n|-|-|\n| Build | Done |\n| Ship | Open |", ""),
        ("* Status: **Active Review (May 1)**", "active review"),
    ],
)
def test_statuses_as_people_write_them(tmp_path, head, status):
    assert opened(tmp_path, {"adr/1.md": page("One", head=head)}).status_of("adr/1.md") == status


def test_a_few_statuses_do_not_make_drafts_of_the_rest(tmp_path):
    files = {f"adr/{n}.md": page(f"adr {n}", head="Status: Accepted" if n < 2 else "") for n in range(8)}
    corpus = opened(tmp_path, files)
    assert all(map(corpus.is_good, files))


@pytest.mark.parametrize("name", ["NNNN-title.md", "template.ja.md"])
def test_other_names_for_a_template(tmp_path, name):
    corpus = opened(tmp_path, adrs(1) | {f"adr/{name}": page("Title")})
    assert corpus.related("adr/0001-choice.md") == [f"adr/{name}"]
