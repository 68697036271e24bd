import pytest
from corpus.layouts import adr, adrs, brief, findings, opened, prose
from disk import commit, git, write
from msgspec.structs import replace

from tehon.errors import UsageError
from tehon.findings import Finding
from tehon.rules.dismissals import DISMISSALS_FILE, dismiss, fingerprint, is_dismissed
from tehon.rules.since import changes_since

NEW = "adr/0099-new.md"
DECISION = f"{prose(1)}\n\nTODO: name the owner of the gateway."
DRAFT = adr("new", "draft", Decision=DECISION, Consequences=None)


def judged(document, start, **more):
    line = next(number for number, text in enumerate(document.lines, 1) if text.startswith(start))
    fields = {"viewpoint": "readability", "severity": "major", "message": "Vague.", **more}
    return Finding(rule="judge", line=line, quote=document.quote(line), **fields)


def test_a_dismissal_survives_edits_elsewhere_and_hides_nothing_else(tmp_path):
    corpus = opened(tmp_path, adrs() | {NEW: DRAFT})
    for finding in findings(corpus, NEW):
        dismiss(corpus, corpus.document(NEW), finding, "Agreed in review.")
    assert findings(corpus, NEW) == []
    edited = adr("new", "draft", Context=f"{prose(2)}\n\nTODO: more.", Decision=DECISION, Consequences=None)
    assert [f.quote for f in findings(opened(tmp_path, {NEW: edited}), NEW)] == ["TODO: more."]
    assert (tmp_path / DISMISSALS_FILE).read_text().count("Agreed in review.") == 2


def test_a_judge_s_finding_stays_dismissed_when_reworded(tmp_path):
    corpus = opened(tmp_path, {NEW: DRAFT})
    document = corpus.document(NEW)
    finding = judged(document, prose(1))
    dismiss(corpus, document, finding, "It is a term of art.")
    corpus = opened(tmp_path)
    assert is_dismissed(
        corpus, document, replace(finding, message="Hard to follow.", quote=finding.quote[9:30])
    )
    assert not is_dismissed(corpus, document, judged(document, prose("new Context")))


@pytest.mark.parametrize(("text", "complaint"), [("<<<<<<< HEAD\n", "line 1"), ('{"version": 2}\n', "newer")])
def test_a_damaged_or_newer_file_is_named_and_kept(tmp_path, text, complaint):
    corpus = opened(tmp_path, {NEW: DRAFT, DISMISSALS_FILE: text})
    document = corpus.document(NEW)
    with pytest.raises(UsageError, match=complaint):
        dismiss(corpus, document, judged(document, "TODO"), "Why not.")
    assert (tmp_path / DISMISSALS_FILE).read_text() == text


def test_fingerprints_ignore_lines_and_counts(tmp_path):
    before = findings(opened(tmp_path, adrs() | {NEW: DRAFT}), NEW)
    after = findings(opened(tmp_path, adrs(9) | {NEW: "\n\n" + DRAFT}), NEW)
    assert before != after
    assert [fingerprint("new", f) for f in before] == [fingerprint("new", f) for f in after]
    assert len({fingerprint(name, f) for f in before for name in ("new", "other")}) == 4


@pytest.fixture
def repository(tmp_path):
    write(tmp_path, adrs() | {NEW: DRAFT + "\nSee [the first](0001-choice.md).\n"})
    commit(tmp_path)
    git(tmp_path, "branch", "base")
    return tmp_path


def new_findings(root, files=None):
    corpus = opened(root, files)
    changes = changes_since(corpus, "base")
    return {
        path: [f.quote for f in findings(corpus, path) if changes.is_new(corpus.document(path), f)]
        for path in changes.paths
    }


def test_a_typo_fix_is_not_blocked_by_old_debt(repository):
    text = (repository / NEW).read_text()
    assert new_findings(repository, {NEW: text.replace("\n", "\r\n")}) == {}
    assert new_findings(repository, {NEW: "\n" + text.replace("the gateway.", "the gateways.")}) == {NEW: []}
    assert len(brief(opened(repository), NEW)) == 2


def test_new_defects_and_new_files_are_new(repository):
    files = {
        NEW: (repository / NEW).read_text() + "\nTODO: cost.\n",
        "adr/next.md": adr("next", Decision="TBD"),
    }
    assert new_findings(repository, files) == {NEW: ["TODO: cost."], "adr/next.md": ["TBD"]}


def test_a_move_keeps_old_debt_old_but_not_the_links_that_it_breaks(repository):
    (repository / "moved").mkdir()
    (repository / NEW).rename(repository / "moved/new.md")
    assert new_findings(repository) == {"moved/new.md": ["See [the first](0001-choice.md)."]}


def test_changes_count_from_the_merge_base_and_in_a_subfolder(repository):
    git(repository, "switch", "-c", "topic")
    git(repository, "switch", "base")
    git(write(repository, {"adr/0002-choice.md": adr("other")}), "commit", "-am", "Elsewhere")
    git(repository, "switch", "topic")
    assert new_findings(repository / "adr", {"0003-choice.md": adr("edited")}) == {"0003-choice.md": []}


def test_a_judge_s_finding_is_new_where_its_line_is(repository):
    corpus = opened(repository, {NEW: DRAFT + "\nIt should be fast enough.\n"})
    changes, document = changes_since(corpus, "base"), corpus.document(NEW)
    assert changes.is_new(document, judged(document, "It should"))
    assert not changes.is_new(document, judged(document, prose(1)))


def test_the_repository_s_configuration_starts_no_program(repository):
    for key in ("core.fsmonitor", "filter.x.clean", "diff.external", "diff.x.textconv", "core.pager"):
        git(repository, "config", key, "touch started; cat")
    assert NEW in new_findings(repository, {".gitattributes": "*.md filter=x diff=x\n", NEW: DRAFT})
    assert not (repository / "started").exists()


@pytest.mark.parametrize("ref", ["nowhere", "--output=x", ""])
def test_a_bad_ref(repository, ref):
    with pytest.raises(UsageError, match="is not a commit"):
        changes_since(opened(repository), ref)
