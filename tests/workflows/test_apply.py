"""`tehon apply`: which replies are accepted, and what is believed of them."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from repository import DRAFT, GAPS, GOOD, RUNBOOK, VIEWPOINTS, judged_findings, reply

import tehon

MINOR = "LEVEL: 3\nFINDING minor line=8: Say which parcels."


def submission(path=DRAFT, **findings):
    levels = {name: {"level": 3, "findings": [finding]} for name, finding in findings.items()}
    viewpoints = [{"id": name, "level": 4, "findings": []} | levels.get(name, {}) for name in VIEWPOINTS]
    return {"rubric": "tehon-1", "documents": [{"path": path, "viewpoints": viewpoints}]}


@pytest.mark.parametrize(
    "dress",
    [
        lambda text: text,
        lambda text: f"Here is my review.\n\n```text\n{text}```\nI hope that it helps.",
        lambda text: text.replace("LEVEL: 3", "- **LEVEL:** 3").replace(
            "FINDING minor line=8:", "**FINDING minor line=8:**"
        ),
        lambda text: "".join(f"  > **{line}**\n" for line in text.splitlines()),
        lambda text: text.replace("LEVEL: 3", "LEVEL： ３\nFINDINGS follow, and the level {may} surprise."),
        lambda text: text.replace("LEVEL: 4", "LEVEL: 4\nFinding major gaps here is hard.\nFindings: none."),
        lambda text: f"<think>\n[VIEWPOINT focus]\nLEVEL: 0\n</think>\n{text}",
        lambda text: f"[VIEWPOINT focus]\nLEVEL: 0, maybe</think>{text}",
        lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_sloppy_replies_give_the_clean_ones_grade(repo, dress):
    document = repo.apply(dress(reply(focus=MINOR)))
    assert (document["verdict"], document["score"], document["judge"]) == ("pass", 98, "agent")
    assert [(it["line"], it["message"]) for it in judged_findings(document)] == [(8, "Say which parcels.")]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{}", "documents"),
        ("Looks good to me.", "neither"),
        ("", "neither"),
        ("ABORT: no such file", "gave up (no such file)"),
        (reply(VIEWPOINTS[1:]), "no answer for verifiability"),
        (reply([*VIEWPOINTS, "focus"]), "line 28: viewpoint `focus` is answered twice"),
        (reply([*VIEWPOINTS, "style"]), "line 28: unknown viewpoint `style`"),
        (reply(verifiability="LEVEL: 4\n[VIEWPOINT focus]"), "line 3: `verifiability` is still open"),
        (reply().removesuffix("[END VIEWPOINT]\n"), "line 25: `consistency` is never closed"),
        (reply(verifiability="fine"), "line 3: `verifiability` has no level"),
        (reply(verifiability="LEVEL: 4\nLEVEL: 3"), "line 3: `verifiability` has a second LEVEL"),
        (reply(verifiability="LEVEL: 3-4"), "line 2: malformed LEVEL"),
        (reply(verifiability="LEVEL: 5"), "line 2: malformed LEVEL"),
        (reply(verifiability="LEVEL: 2"), "line 1: `verifiability` has level 2 and no finding"),
        (reply(verifiability="LEVEL: 3\nFINDING minor line=0: x"), "line 3: malformed FINDING"),
        (reply(verifiability="LEVEL: 3\nFINDING minor line=3-5: x"), "line 3: malformed FINDING"),
        (reply(verifiability="LEVEL: 4\nFinding Major line=3: x"), "line 3: malformed FINDING"),
        (reply() + "FINDING major line=3: x", "line 28: this FINDING is outside"),
        (reply(verifiability="LEVEL: 4\n1. FINDING major line=3: x"), "line 3: malformed FINDING"),
        (reply(verifiability="LEVEL: 4\n`FINDING major line=3: x`"), "line 3: malformed FINDING"),
        (reply(verifiability="LEVEL: 4\n### Finding 1 (blocker), line 3"), "line 3: malformed FINDING"),
        (reply() + "FINDING major line=3-5: x", "line 28: this FINDING is outside"),
        (reply(verifiability="LEVEL: 4\nABORT: unreadable"), "line 3: the judge gave up"),
        (reply(focus="LEVEL: 3" + "\nFINDING minor line=8: x" * 50_000), "limit of 500 findings"),
        (f"```\n{json.dumps(submission())}\n```\nNo, rather:\n```\n{{}}\n```", "line 5: a second JSON"),
        ("<think>\n" + reply(), "line 1: the thinking never ends"),
        (reply(plan="0123456789ab"), "plan 0123456789ab is not in"),
        ('{"documents": [\n{"path": oops}]}', "line 2"),
        ('{"x":' * 100_000 + "}", "JSON"),
        (reply() + "again\n" * 500_000, "longer than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_the_ambiguous_is_refused_with_its_reason_and_stores_nothing(repo, text, reason):
    before = repo.documents()
    report = repo.apply(text, "--inline", exits=3)
    assert reason in report["errors"][0]["message"]
    assert (report["documents"], repo.records(), repo.documents()) == ([], [], before)


def test_a_level_above_its_findings_is_lowered_and_recorded(repo):
    document = repo.apply(reply(focus=MINOR.replace("3", "4")))
    assert document["levels"]["focus"] == 3
    assert document["level_corrections"] == [
        {"viewpoint": "focus", "original_level": 4, "corrected_level": 3}
    ]


def test_the_rules_cap_a_judges_level(repo):
    document = repo.apply(reply(), path=GAPS)
    assert (document["verdict"], document["score"], document["levels"]["completeness"]) == (
        "needs-work",
        93,
        1,
    )


@pytest.mark.parametrize(
    ("source", "quote", "found"),
    [
        ("Clients **must** [retry](0001-reserve-compartments-in-postgresql.md) once.", "must retry", True),
        (
            "Clients **must** [retry](0001-reserve-compartments-in-postgresql.md) once.",
            "must not retry",
            False,
        ),
        ("𠮷田さんは**必須**。", "𠮷田さんは必須。", True),
        ("Send `{a: {b: 1}}` first.", '"Send {a: {b: 1}} first"', True),
        ("Wait 1.5 s, then\nopen the door.", "then open the door", True),
        ("Wait 1.5 s, then open the door.", "Wait 15 s", False),
        ("Keep load < 5 at night.", "load > 5", False),
        ("Wait 1.5 s, then open the door.", "Wait 1.5 s … the door", True),
        ("Shown. <!-- hidden words -->", "hidden words", False),
    ],
)
def test_a_quote_is_located_or_its_finding_dropped(repo, source, quote, found):
    repo.edit(DRAFT, "## Decision\n", f"## Decision\n\n{source}\n")
    text = reply(focus=f"LEVEL: 2\nFINDING major line=3: Unclear.\nQUOTE: {quote}")
    if found:
        (finding,) = judged_findings(repo.apply(text))
        assert finding["line"] == repo.line("## Decision") + 2
        assert finding["quote"] in source
    else:
        (document,) = repo.apply(text, exits=3)["documents"]
        assert (document["verdict"], document["score"], document["dropped"]) == ("unjudged", None, 1)


def test_a_quote_from_the_reference_alone_is_dropped(repo):
    theirs = repo.read(GOOD).strip().split("\n")[-1]
    text = reply(focus=f"{MINOR}\nFINDING major line=9: Not like the example.\nQUOTE: {theirs}")
    (document,) = repo.apply(text, "--reference", GOOD, exits=3)["documents"]
    assert (document["score"], document["dropped"], len(judged_findings(document))) == (None, 1, 1)


def test_a_contradiction_keeps_both_passages_and_both_must_be_real(repo):
    block = "LEVEL: 2\nFINDING major: Two deadlines.\nQUOTE: 96 hours\nQUOTE: {} hours"
    assert repo.apply(reply(consistency=block.format(48_000)), exits=3)["documents"][0]["dropped"] == 1
    (finding,) = judged_findings(repo.apply(reply(consistency=block.format(72))))
    assert (finding["line"], finding["against"]) == (repo.line("96 hours"), "72 hours")


def test_a_false_quote_does_not_support_level_4(repo):
    report = repo.apply(reply(focus="LEVEL: 4\nQUOTE: nothing like this is there"), exits=3)
    assert report["documents"][0]["levels"]["focus"] is None
    assert "focus" not in repo.apply(reply(focus="LEVEL: 4\nQUOTE: 72 hours"))["unsupported"]


def test_one_defect_under_three_viewpoints_is_shown_once_and_caps_all(repo):
    block = f"LEVEL: 2\nFINDING major line={repo.line('soon enough')}: "
    document = repo.apply(
        reply(
            verifiability=block + "The success criterion has no measurable threshold.",
            readability=block + "The success criterion lacks a measurable threshold.",
            completeness=block + "A measurable threshold is missing from the success criterion.",
        )
    )
    (finding,) = judged_findings(document)
    assert finding["also"] == ["readability", "completeness"]
    assert sorted(document["levels"].values())[:4] == [2, 2, 2, 4]


def test_a_message_is_verbatim_except_in_a_comment(repo):
    message = "Use <term> --> with --flag."
    document = repo.apply(reply(focus=f"LEVEL: 3\nFINDING minor line=8: {message}"), "--inline")
    assert judged_findings(document)[0]["message"] == message
    assert "＜term＞" in repo.read(DRAFT)
    assert judged_findings(repo.graded(DRAFT))[0]["message"] == message


def test_body_lines(repo):
    document = repo.apply(reply(focus="LEVEL: 3\nFINDING minor line=1: Title."), "--body-lines")
    assert judged_findings(document)[0]["line"] == repo.line("# ")


def test_a_submission_may_cover_several_documents(repo):
    both = submission(focus={"severity": "minor", "message": "Use ```{a: {b}}```.", "line": 8})
    both["documents"] += submission(RUNBOOK)["documents"]
    repo.write("s.json", f"Done:\n```json\n{json.dumps(both)}\n```\n")
    report = repo.json("apply", "--from", "s.json", "--by", "agent")
    assert [(it["path"], it["score"]) for it in report["documents"]] == [(DRAFT, 98), (RUNBOOK, 100)]


def test_a_submission_must_keep_the_caps_and_the_rubric(repo):
    too_high = submission(focus={"severity": "major", "message": "Two subjects."})
    assert "allow 2" in repo.apply(json.dumps(too_high), exits=3)["errors"][0]["message"]
    other = submission() | {"rubric": "theirs"}
    assert "`theirs`" in repo.apply(json.dumps(other), exits=3)["errors"][0]["message"]


def test_two_forms_of_a_reply_must_agree(repo):
    repo.apply(reply(focus=MINOR), "--submission-out", "s.json", "--dry-run")
    assert "differ" in repo.apply(reply(), "--from", "s.json", exits=3)["errors"][0]["message"]
    assert repo.records() == []
    assert repo.apply(reply(focus=MINOR), "--from", "s.json")["score"] == 98


def test_the_reference_comes_from_the_plan_answered(repo):
    planned, _ = repo.plan("--reference", GOOD)
    assert repo.apply(reply(plan=planned["id"]))["reference"] == "adr-0003"
    assert repo.apply(reply())["reference"] == "adr-0003"
    refused = repo.apply(reply(plan=planned["id"]), "--reference", "adr-0001", exits=3)
    assert "had the reference adr-0003" in refused["errors"][0]["message"]
    assert "is for" in repo.apply(reply(plan=planned["id"]), path=GAPS, exits=3)["errors"][0]["message"]


def test_of_several_plans_one_must_be_chosen(repo):
    first, _ = repo.plan("--reference", "adr-0001", "--out", "plans")
    repo.plan("--reference", "adr-0002", "--out", "plans")
    assert "--plan FILE" in repo.apply(reply(), exits=3)["errors"][0]["message"]
    assert repo.apply(reply(), "--plan", first["plan"])["reference"] == "adr-0001"
    assert repo.apply(reply(), "--reference", "adr-0002")["reference"] == "adr-0002"
    assert repo.apply(reply(), "--reference", GOOD)["reference"] == "adr-0003"


@pytest.mark.parametrize("echoes", [True, False])
def test_a_reply_to_an_outdated_plan_is_refused(repo, echoes):
    planned, _ = repo.plan()
    repo.edit(DRAFT, "96 hours", "72 hours")
    report = repo.apply(reply(plan=planned["id"] if echoes else None), exits=3)
    assert "has changed since" in report["errors"][0]["message"]
    assert repo.records() == []


def test_lines_are_those_of_the_plan_when_only_spacing_has_moved_them(repo):
    planned, _ = repo.plan()
    text = reply(plan=planned["id"], focus=f"LEVEL: 3\nFINDING minor line={repo.line('96 hours')}: Odd.")
    repo.edit(DRAFT, "## Context\n", "\n\n## Context\n\n")
    assert judged_findings(repo.apply(text))[0]["line"] == repo.line("96 hours")


PIECES = [
    "[VIEWPOINT focus]",
    "[END VIEWPOINT]",
    "LEVEL: 2",
    "FINDING major line=9: x",
    "QUOTE: ",
    "QUOTE: …",
]
PIECES += [
    "QUOTE: 9 | ",
    "RESOLVED E1",
    "<think>",
    "</think>",
    "```",
    "{",
    "}",
    "[DONE_CRITERIA]",
    "DC-1: satisfied",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 40), st.none() | st.sampled_from(PIECES) | st.text(max_size=12)), max_size=4
)


@settings(derandomize=True, max_examples=200, deadline=None, suppress_health_check=list(HealthCheck))
@given(EDITS)
def test_a_mangled_reply_is_refused_or_real_and_never_loses_a_major_to_a_pass(repo, edits):
    finding = "FINDING major line=9: Two subjects."
    lines = reply(focus=f"LEVEL: 2\n{finding}\nQUOTE: 96 hours").split("\n")
    for place, piece in edits:
        lines[place : place + (piece is None)] = [] if piece is None else [piece]
    report = tehon.apply(DRAFT, reply="\n".join(lines), by="fuzz", dry_run=True)
    assert report.documents or report.errors
    for result in report.documents:
        assert result.verdict != "pass" or finding not in lines
        assert all(it.quote in result.document.lines[it.line - 1] for it in result.findings)


def test_a_submission_written_beside_an_inline_grade_keeps_its_lines(repo):
    repo.plan()
    text = f"LEVEL: 2\nFINDING major line={repo.line('96 hours')}: Two deadlines."
    repo.apply(reply(focus=text), "--inline", "--submission-out", "s.json")
    (finding,) = judged_findings(repo.apply(repo.read("s.json"), "--fresh"))
    assert finding["line"] == repo.line("96 hours")


def test_a_record_too_large_to_read_again_is_not_written(repo, monkeypatch):
    repo.apply(reply())
    before = repo.records()
    monkeypatch.setattr("tehon.records.store.MAX_BYTES", 1000)
    assert "too many" in repo.apply(reply(focus=MINOR + "x" * 1000), exits=3)["errors"][0]["message"]
    assert repo.records() == before


def test_a_later_reply_that_names_no_plan_counts_lines_in_the_graded_file(repo):
    repo.plan()
    repo.apply(reply(focus=MINOR), "--inline")
    text = reply(consistency=f"LEVEL: 2\nFINDING major line={repo.line('96 hours')}: Two deadlines.")
    assert judged_findings(repo.apply(text))[0]["line"] == repo.line("96 hours")
