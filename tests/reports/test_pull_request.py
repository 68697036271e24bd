"""The formats for pull requests: sarif, github and markdown."""

import json
import os
from pathlib import Path

import jsonschema
import pyromark
import pytest
from disk import commit, write
from reports.graded import DRAFT, UNFINISHED, examples_in, judged, printed

from tehon.reports.formats import render

BROKEN = "---\nid: [\n---\n"


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def changed(tmp_path):
    """One finding fixed, one new, and one as before."""
    root = examples_in(tmp_path)
    commit(root)
    text = (root / DRAFT).read_text(encoding="utf-8").replace("is TBD", "is 50 requests")
    write(root, {DRAFT: f"{text}\nSee [the replay](replay.md).\n"})
    return root


def sarif(*arguments, code=0):
    return json.loads(printed("sarif", *arguments, code=code))["runs"][0]


def uri(item):
    return item["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]


def test_sarif_has_every_finding_and_declares_its_rules(tmp_path):
    root = examples_in(tmp_path)
    documents = json.loads(printed("json", root, "--root", root))["documents"]
    expected = [(f"examples/{d['path']}", f["line"], f["rule"]) for d in documents for f in d["findings"]]
    run = sarif(root, "--root", root)
    found = [
        (uri(it), it["locations"][0]["physicalLocation"]["region"]["startLine"], it["ruleId"])
        for it in run["results"]
    ]
    assert sorted(found) == sorted(expected) != []
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {rule for *_, rule in expected}


@pytest.mark.skipif("TEHON_SARIF_SCHEMA" not in os.environ, reason="TEHON_SARIF_SCHEMA names no schema file")
def test_sarif_is_valid_against_the_schema(changed):
    schema = json.loads(Path(os.environ["TEHON_SARIF_SCHEMA"]).read_bytes())
    logs = [render(judged(changed / DRAFT, (12, "All carriers", "Vague.")), "sarif")]
    write(changed, {"bad.md": BROKEN, "設計 #1.md": UNFINISHED})
    logs += [
        printed("sarif", changed, *flags, code=3) for flags in (["--random-reference"], ["--since=HEAD"])
    ]
    for log in logs:
        jsonschema.validate(json.loads(log), schema, format_checker=jsonschema.FormatChecker())


def test_fingerprints_outlive_edits_and_tell_like_findings_apart(tmp_path):
    def fingerprints():
        return [it["partialFingerprints"]["tehon/v1"] for it in sarif()["results"]]

    write(tmp_path, {"a.md": f"{UNFINISHED}\n## More\n\nThe limit is TBD.\n", "b.md": UNFINISHED})
    before = fingerprints()
    write(tmp_path, {"b.md": UNFINISHED.replace("\n\n", "\n\nA new opening.\n\n")})
    assert len(set(before)) == len(before) >= 3
    assert fingerprints() == before


def test_sarif_escapes_paths_and_reports_errors(tmp_path):
    write(tmp_path, {"設 #1%.md": UNFINISHED, "bad.md": BROKEN})
    run = sarif(code=3)
    (invocation,) = run["invocations"]
    assert [uri(it) for it in run["results"]] == ["%E8%A8%AD%20%231%25.md"]
    assert not invocation["executionSuccessful"]
    assert [uri(it) for it in invocation["toolExecutionNotifications"]] == ["bad.md"]


def test_a_sarif_message_holds_no_link_or_placeholder(tmp_path):
    write(tmp_path, {"a.md": "# Notes\n\nSoon.\n"})
    log = json.loads(render(judged("a.md", (3, "Soon", "See [this](0) and {0}.")), "sarif"))
    assert log["runs"][0]["results"][0]["message"]["text"] == r"See \[this\](0) and {{0}}."


@pytest.mark.parametrize(("checkout", "start"), [(False, "."), (True, "."), (True, "docs")])
def test_paths_count_from_the_top_of_the_checkout(tmp_path, monkeypatch, checkout, start):
    write(tmp_path, {"docs/tehon.toml": "", "docs/a.md": UNFINISHED})
    if checkout:
        commit(tmp_path)
    monkeypatch.chdir(start)
    assert uri(sarif(tmp_path / "docs")["results"][0]) == "docs/a.md"
    assert printed("github", tmp_path / "docs").startswith("::error file=docs/a.md,line=3,")


def test_an_annotation_is_one_escaped_line(tmp_path):
    write(tmp_path, {"a,b%.md": "# Notes\n\nSoon.\n"})
    report = judged("a,b%.md", (3, "Soon", "100%0A::warning::x ##[group]y"))
    assert render(report, "github") == (
        "::error file=a%2Cb%25.md,line=3,title=tehon major (judge/verifiability)"
        "::100%250A::warning::x # #[group]y\n"
    )


def test_an_unreadable_file_is_annotated_and_summarised(tmp_path):
    write(tmp_path, {"bad.md": BROKEN})
    assert printed("github", code=3).startswith("::error file=bad.md,title=tehon::front matter")
    assert "- `bad.md` `front matter" in printed("markdown", code=3)


def test_since_tells_new_from_fixed_and_older(changed):
    new, fixed = printed("markdown", changed, "--since=HEAD").split("#### Fixed: 1")
    assert "replay.md" in new and "TBD" not in new
    assert "TBD" in fixed and "Older findings in these documents: 1." in fixed
    (annotation,) = printed("github", changed, "--since=HEAD").splitlines()
    assert "dead-link" in annotation
    states = {it["ruleId"]: it["baselineState"] for it in sarif(changed, "--since=HEAD")["results"]}
    assert states == {"dead-link": "new", "missing-section": "unchanged"}


def test_a_summary_keeps_foreign_text_in_code_spans(tmp_path):
    write(tmp_path, {"@team.md": "# Notes\n\nSoon.\n"})
    message = "`` @team <img src=x> ` [a](https://example.invalid) | #12 \\"
    events = list(pyromark.events(render(judged("@team.md", (3, "Soon", message), name="@team"), "markdown")))
    with_mention = [event for event in events if "@team" in str(event)]
    assert [list(event) for event in with_mention] == [["Code"]] * 3
    assert with_mention[1]["Code"].endswith("#12 \\")


def test_a_summary_is_bounded_and_names_a_shared_cause_once(tmp_path):
    write(tmp_path, {f"{n}.md": f"{UNFINISHED}\nSee [it]({n}{'x' * 200}.md).\n" for n in range(200)})
    summary = printed("markdown")
    assert summary.count("TBD") == 1 and "in 200 documents" in summary
    assert summary.count("\n- ") <= 21


def test_a_summary_of_japanese_documents_is_japanese(tmp_path):
    assert "#### 指摘：" in printed("markdown", examples_in(tmp_path) / "runbooks")
