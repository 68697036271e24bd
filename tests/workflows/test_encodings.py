"""Repositories in Shift_JIS, and replies as people save them."""

import sys

import pytest
from disk import write
from repository import DRAFT, GAPS, GOOD, judged_findings, reply
from specdojo.made import PLAN, PLAN_TEXT, make_project

import tehon
from tehon.answers.reply import parse_reply

SHIFT_JIS = 'encoding = "shift_jis"\n'
QUOTE = "most recipients seem reasonably happy"
VAGUE = reply(verifiability=f"LEVEL: 2\nFINDING major: 基準が曖昧です。\nQUOTE: {QUOTE}")


def messages(document):
    return [finding["message"] for finding in judged_findings(document)]


def resave(repo, path, encoding="cp932"):
    repo.write(path, (repo.read(path) + "\n以上。\n").encode(encoding))


@pytest.mark.parametrize("encoding", ["cp932", "utf-8", "utf-8-sig", "utf-16"])
def test_a_reply_may_be_in_the_configured_encoding_or_in_unicode(repo, encoding):
    repo.write("tehon.toml", SHIFT_JIS)
    assert messages(repo.apply(VAGUE.encode(encoding))) == ["基準が曖昧です。"]


def test_until_it_is_configured_a_replys_refusal_says_how(repo):
    (error,) = repo.apply(VAGUE.encode("cp932"), exits=3)["errors"]
    assert 'encoding = "shift_jis"' in error["message"] and not repo.records()


def test_so_may_a_reply_in_a_folder(repo):
    repo.write("tehon.toml", SHIFT_JIS)
    repo.run("grade", DRAFT, "--judge", "folder:box", exits=3)
    (plan,) = repo.root.glob("box/*.plan.md")
    repo.write(f"box/{plan.name.replace('.plan.', '.reply.')}", VAGUE.encode("cp932"))
    assert messages(repo.graded(DRAFT, "--judge", "folder:box")) == ["基準が曖昧です。"]


def test_and_one_that_a_command_prints(repo):
    repo.write("tehon.toml", SHIFT_JIS)
    repo.write("judge.py", f"import sys\nsys.stdout.buffer.write({VAGUE.encode('cp932')!r})\n")
    judge = f"command:'{sys.executable}' judge.py"
    assert messages(repo.graded(DRAFT, "--judge", judge)) == ["基準が曖昧です。"]


@pytest.mark.parametrize("label", ["shift_jis", "CP932", "windows-31j"])
def test_the_configuration_may_be_in_the_encoding_that_it_names(repo, label):
    repo.write("tehon.toml", f'encoding = "{label}"\n[kinds."決定"]\npaths = ["adr/"]\n'.encode("cp932"))
    assert repo.graded(DRAFT)["kind"] == "決定"


def test_a_configuration_that_names_none_is_told_to(repo):
    repo.write("tehon.toml", "# 設定\n".encode("cp932"))
    assert 'encoding = "shift_jis"' in repo.run("grade", exits=2).stderr


def test_utf_8_stays_utf_8_beside_shift_jis(tmp_path):
    texts = {"a.md": "# A\n\n[x](café.md)\n", "café.md": "# 喫茶店\n\n営業中です。\n"}
    root = write(tmp_path, {"tehon.toml": SHIFT_JIS, "b.md": "# 表\n\n本文です。\n".encode("cp932"), **texts})
    report = tehon.grade(root)
    assert [it.document.sections[0].title for it in report.documents] == ["A", "表", "喫茶店"]
    assert not any(it.findings for it in report.documents)


def test_a_schema_is_read_in_the_configured_encoding(repo):
    repo.write("tehon.toml", f'{SHIFT_JIS}schema = "s.json"\n')
    repo.write("s.json", '{"required": ["担当"]}'.encode("cp932"))
    assert any("担当" in it["message"] for it in repo.graded(DRAFT)["findings"])


def test_so_are_specdojos_files(tmp_path):
    make_project(tmp_path)
    write(tmp_path, {PLAN: PLAN_TEXT, "tehon.toml": SHIFT_JIS})
    clean = tehon.plan(tmp_path / PLAN).plans
    files = list(tmp_path.rglob("*.yaml"))
    for file in files:
        file.write_bytes("# 説明\n".encode("cp932") + file.read_bytes())
    assert len(files) > 1 and tehon.plan(tmp_path / PLAN).plans == clean


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_a_plan_points_an_agent_at_a_utf_8_copy(repo, encoding):
    repo.write("tehon.toml", SHIFT_JIS)
    resave(repo, DRAFT, encoding)
    _, text = repo.plan()
    (copy,) = repo.root.glob(".tehon/runs/*/*.txt")
    assert copy.name in text and repo.read(copy).endswith("以上。\n")


def test_inline_writes_a_reference_for_a_character_that_the_encoding_lacks(repo):
    repo.write("tehon.toml", SHIFT_JIS)
    resave(repo, DRAFT)
    before = repo.documents()
    answer = VAGUE.replace("曖昧", "曖昧 -- ≤ 〜")
    repo.apply(answer, "--inline")
    graded = repo.documents()
    assert "基準が曖昧 &#8212; &#8804; ～です。" in graded[repo.root / DRAFT].decode("cp932")
    repo.run("grade", DRAFT, "--inline")
    repo.run("validate")
    assert repo.documents() == graded
    repo.run("strip")
    assert repo.documents() == before


@pytest.mark.parametrize("command", ["grade", "plan", "explain"])
def test_peers_that_cannot_be_read_are_not_left_out_in_silence(repo, command):
    resave(repo, GOOD)
    resave(repo, GAPS)
    said = repo.run(command, DRAFT).stderr
    assert f"warning: {GOOD} and 1 more: left out" in said and 'encoding = "shift_jis"' in said


def test_one_that_was_asked_for_gets_its_error_and_no_warning(repo):
    resave(repo, GOOD)
    report = repo.json("grade", exits=3)
    assert [it["path"] for it in report["errors"]] == [GOOD] and not report["warnings"]


def test_a_configured_template_must_be_readable(repo):
    repo.write("tehon.toml", '[kinds.adr]\ntemplate = "form.md"\n')
    repo.write("form.md", "# 題\n".encode("cp932"))
    assert "form.md, a template in tehon.toml: line 1" in repo.run("grade", DRAFT, exits=2).stderr
    repo.write("form.md", "---\ntitle: {{ x }}: y\n---\n\n# Title\n")
    assert repo.json("explain", DRAFT)["discovery"]["template"] == "form.md"


def test_an_unreadable_rulebook_is_not_its_followers_fault(repo):
    repo.write("rules/adr-rules.md", "---\nid: adr-rules\n---\n\n# 規則\n".encode("cp932"))
    repo.edit(DRAFT, "type: adr\n", "type: adr\nrulebook: adr-rules\n")
    assert not repo.graded(DRAFT)["findings"]


def test_markers_may_be_typed_in_full_width(repo):
    wide = VAGUE.replace("FINDING major:", f"ＦＩＮＤＩＮＧ　ｍａｊｏｒ　line＝{repo.line(QUOTE)}：")
    wide = wide.replace("LEVEL: 2", "ＬＥＶＥＬ：２").replace("[END VIEWPOINT]", "［END　VIEWPOINT］")
    wide = wide.replace("[VIEWPOINT ", "［ＶＩＥＷＰＯＩＮＴ　").replace("基準", "基準（１）")
    graded = repo.apply(wide)
    assert graded["verdict"] == "needs-work" and messages(graded) == ["基準（１）が曖昧です。"]


@pytest.mark.parametrize("fence, colon", [("---", ":　"), ("+++", "　=　")])
def test_front_matter_may_have_full_width_spaces_and_keeps_them(repo, fence, colon):
    body = repo.read(DRAFT).split("---\n", 2)[2]
    keys = {"id": "adr-0010", "type": "adr", "status": "proposed", "date": "2025-10-07"}
    front = "".join(f'{key}{colon}"{value}"\n' for key, value in keys.items())
    repo.write(DRAFT, f"{fence}\n{front}# a note\n{fence}\n{body}")
    before = repo.documents()
    graded = repo.apply(VAGUE, "--inline")
    assert (graded["id"], graded["status"], len(graded["findings"])) == ("adr-0010", "proposed", 1)
    repo.run("strip")
    assert repo.documents() == before


def test_a_value_of_several_lines_keeps_its_full_width_spaces(repo):
    repo.write("a.md", "---\n題名:　甲\nabout:　|\n  API:　境界\n\n  API　=　外部\nid:　a\n---\n\n# 甲\n")
    repo.write("b.md", '+++\nabout　=　"""\nAPI　=　外部\n"""\nid　=　"b"\n+++\n\n# 乙\n')
    first, second = (it.document.meta for it in tehon.grade("a.md", "b.md").documents)
    assert first == {"題名": "甲", "about": "API:　境界\n\nAPI　=　外部\n", "id": "a"}
    assert second == {"about": "API　=　外部\n", "id": "b"}


def test_a_grade_goes_into_a_flow_map_after_a_full_width_space(repo):
    text = "---\nspecdojo:　{id: a}\n---\n\n# 甲\n\n本文です。\n"
    repo.write("a.md", text)
    repo.apply(reply(), "--inline", path="a.md")
    assert "specdojo:　{id: a, grade:" in repo.read("a.md")
    repo.run("strip", "a.md")
    assert repo.read("a.md") == text


def test_a_criterions_reason_follows_a_full_width_colon():
    answers = parse_reply(
        f"{reply()}[DONE_CRITERIA]\nDC-001：unsatisfied：承認者：なし\n[END DONE_CRITERIA]\n"
    )
    assert [it.reason for it in answers.criteria] == ["承認者：なし"]


def test_utf_16_without_a_mark_can_be_configured_beside_ascii(repo):
    repo.write("tehon.toml", 'encoding = "utf-16le"\n[kinds]\nencodings = { paths = ["a.md"] }\n')
    resave(repo, DRAFT, "utf-16le")
    assert repo.apply(reply())["score"] == 100
