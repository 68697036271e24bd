import json
import os
import unicodedata

import pytest
from corpus.layouts import KATA, adr, adrs, brief, findings, kata, opened, page, specdojo

from tehon.errors import UsageError

NEW = "adr/0099-new.md"
SCHEMA = {
    "required": ["owner"],
    "properties": {
        "status": {"$ref": "status.yaml"},
        "weight": {"type": "integer"},
        "on": {"type": "string"},
    },
}


def linking(root, link, **files):
    files = adrs(2) | {NEW: adr("new", "draft", head=link), "adr/図 ガイド.png": ""} | files
    return [(f.severity, f.cause) for f in findings(opened(root, files), NEW, "dead-link")]


@pytest.mark.parametrize(
    "link",
    [
        "[a](0001-choice.md#decision)",
        "[a](#context)",
        "[a](/adr/0001-choice.md)",
        "[a](0001-choice.html)",
        "[a](../0001-choice/)",
        "[a](../../outside.md)",
        "[a](https://example.org/no.md)",
        "[a]({{site}}/no.md)",
        "[[adr-1|the first]]",
        "[[0001-choice]]",
        "`[a](no.md)`",
        "<!-- [a](no.md) -->",
        "[[1, 2]]",
        '<a name="spot"></a> [a](#spot)',
        unicodedata.normalize("NFD", "![a](図%20ガイド.png)"),
    ],
)
def test_live_or_unchecked_links(tmp_path, link):
    assert linking(tmp_path, link) == []


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("[a](no.md) and [again](no.md)", ("major", "no.md")),
        ("![a](no.png)", ("major", "no.png")),
        ("[a][ref]\n\n[ref]: no.md", ("major", "no.md")),
        ("[a](0001-Choice.md)", ("major", "0001-Choice.md")),
        ("[a](../ADR/0001-choice.md)", ("major", "../ADR/0001-choice.md")),
        ("[a](..%5Cadr%5C0001-choice.md)", ("major", "..%5Cadr%5C0001-choice.md")),
        ("[a](0001-choice.md/no.md)", ("major", "0001-choice.md/no.md")),
        ("[[adr-77]]", ("major", "adr-77")),
        ("[a](#nowhere)", ("minor", "#nowhere")),
        ("[a](0001-choice.md#nowhere)", ("minor", "0001-choice.md#nowhere")),
    ],
)
def test_dead_links(tmp_path, link, expected):
    assert linking(tmp_path, link) == [expected]


def test_a_link_into_a_folder_that_cannot_be_listed_is_unchecked(tmp_path, monkeypatch):
    def listing(folder, scandir=os.scandir):
        if str(folder).endswith(".private"):  # no mode keeps root out
            raise PermissionError
        return scandir(folder)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", listing)
        assert linking(tmp_path, "![a](.private/a.png)", **{"adr/.private/a.png": ""}) == []


def test_links_that_a_site_resolves_are_one_note(tmp_path):
    links = " ".join(f"[a](/docs/page-{number})" for number in range(12))
    assert linking(tmp_path, f"{links} [b](no.md)") == [("note", "/page"), ("major", "no.md")]


def test_a_key_that_all_good_documents_give(tmp_path):
    [finding] = findings(
        opened(tmp_path, adrs() | {NEW: page("New", front={"type": "adr", "status": "draft"})}), NEW
    )
    assert finding.message == "The front matter lacks `id`, which 7 of 7 good adr documents give."


def with_schema(root, schema, front):
    files = {"tehon.toml": 'schema = "schemas/a.json"', "schemas/a.json": json.dumps(schema)}
    files |= {"schemas/status.yaml": "enum: [draft, ready]\nmaxLength: 9", "a.md": page("A", front=front)}
    return findings(opened(root, files), "a.md")


def test_front_matter_against_a_schema(tmp_path):
    assert with_schema(tmp_path, SCHEMA, {"owner": "ops", "status": "ready", "weight": 3, "on": "no"}) == []
    found = with_schema(tmp_path, SCHEMA, {"title": "A", "status": "redy", "weight": '"3"'})
    assert [(finding.line, finding.severity) for finding in found] == [
        (2, "major"),
        (3, "major"),
        (4, "major"),
    ]
    assert "'owner' is a required" in found[0].message


@pytest.mark.parametrize("target", ["http://127.0.0.1:1/a.json", "../../outside.json", "a.json"])
def test_a_schema_reaches_nothing_outside_the_root(tmp_path, target):
    (tmp_path / "outside.json").write_text("{}")
    with pytest.raises(UsageError, match=r"schemas/a\.json"):
        with_schema(tmp_path / "repo", {"$ref": target}, {"title": "A"})


def test_duplicate_ids_but_for_translations_and_a_site_s_folder_ids(tmp_path):
    files = {"adr/a.md": adr("one"), "adr/b.md": adr("one"), "en/x.md": adr("two"), "ja/x.md": adr("two")}
    files |= {f"site/{name}/{name}.md": page(name, front={"id": "intro"}) for name in "pq"}
    corpus = opened(tmp_path, files)
    assert [path for path in corpus.paths if findings(corpus, path, "duplicate-id")] == [
        "adr/a.md",
        "adr/b.md",
    ]


def test_related_documents_that_are_absent_or_disagree(tmp_path):
    files = specdojo()
    wrong, lost = f"{KATA}/samples/run-sample.md", f"{KATA}/samples/lost-sample.md"
    files[wrong] = (
        files[wrong].replace(":run-rulebook", ":plan-rulebook") + "\n`../rulebooks/run-rulebook.md`\n"
    )
    files[lost] = kata("lost-sample", "project", "# 例\n\n本文。\n", rulebook="specdojo:lost-rulebook")
    corpus = opened(tmp_path, files)
    assert brief(corpus, wrong) == brief(corpus, lost) == [("related-document", "major")]
    assert findings(corpus, wrong)[0].quote == "rulebook: specdojo:plan-rulebook"
    assert brief(corpus, f"{KATA}/rulebooks/run-rulebook.md") == [("related-document", "minor")]
