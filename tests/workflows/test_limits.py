"""A file past a limit gets its own error, and one just odd is graded. The others are graded either way."""

import pytest
from repository import DRAFT, GAPS


def toml(text):
    return f"+++\n{text}\n+++\n\n# Title\n"


def chained_anchors(count, depth):
    lines = (f"k{n}: &a{n} {'[' * depth}{f'*a{n - 1}' if n else 'x'}{']' * depth}" for n in range(count))
    return "---\n" + "\n".join(lines) + "\n---\n\n# Title\n"


REFUSED = {
    "lines": ("a\n\n" * 130_000, "limit of 250,000 lines"),
    "dotted key": (toml("a." * 30_000 + "a = 1"), "deeper than the limit of 50"),
    "quoted key": (toml("'a b' . " * 600 + "a = 1"), "deeper than the limit of 50"),
    "tables": (toml("a = " + "{a.a.a.a.a = " * 40 + "1" + "}" * 40), "deeper than the limit of 50"),
    "number": (toml("a = " + "1" * 5000), "5000 digits"),
    "aliases": (chained_anchors(59, 40), "deeper than the limit of 50"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_alone(repo, name):
    text, cause = REFUSED[name]
    repo.write("adr/odd.md", text)
    report = repo.json("grade", "adr", exits=3)
    (error,) = report["errors"]
    assert error["path"] == "adr/odd.md" and cause in error["message"]
    assert len(report["documents"]) == 10


@pytest.mark.parametrize("text", [chained_anchors(7, 7), toml('a = "' + "One. Two words. " * 99 + '"')])
def test_what_is_within_the_limits_is_graded(repo, text):
    repo.write("adr/odd.md", text)
    assert repo.graded("adr/odd.md")["verdict"] == "needs-work"


def test_a_link_longer_than_any_path_is_dead(repo):
    repo.write(DRAFT, repo.read(DRAFT) + "\n[a](" + "a/" * 500_000 + "b.md)\n")
    assert [it["rule"] for it in repo.graded(DRAFT)["findings"]] == ["dead-link"]


def test_thousands_of_findings_leave_room_for_a_plan(repo):
    repo.write("adr/0009-odd.md", "TODO x\n\n" * 8000)
    plans = repo.json("plan", GAPS, "adr/0009-odd.md", DRAFT, "--embed-documents")["plans"]
    assert len(plans) == 3
