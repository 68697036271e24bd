import shutil
from pathlib import Path

import pytest
from corpus.layouts import adrs, brief, findings, opened, page
from disk import copy_corpus
from hypothesis import given, settings
from hypothesis import strategies as st

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.rules.check import check

PIECES = st.sampled_from(
    [
        *(
            "\n",
            "\n\n",
            "\r",
            " ",
            "    ",
            "---",
            "# ",
            "## Context",
            "## Decision",
            "===",
            "- ",
            "1. ",
            "> ",
        ),
        *(
            "```",
            "|",
            "| a | b |\n|-|-|\n",
            "<!--",
            "-->",
            "[a](no.md#x)",
            "[[adr-1#y]]",
            "[a](%00)",
            "[a]: b",
        ),
        *(
            "TODO",
            "未定",
            "𠮷",
            "\u3000",
            "\x0c",
            "\u2028",
            "id: adr-1\n",
            "rulebook: adr-2\n",
            "## Status",
            "{x}",
        ),
    ]
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return opened(tmp_path_factory.mktemp("any"), adrs() | {"adr/template.md": page("{x}")})


@settings(derandomize=True, max_examples=400, deadline=None)
@given(pieces=st.lists(PIECES, max_size=25))
def test_every_finding_quotes_its_own_line(corpus, pieces):
    try:
        document = Document("adr/0001-choice.md", "".join(pieces))
    except FileError:
        return
    for finding in check(document, corpus):
        assert finding.quote in document.lines[finding.line - 1]
        assert finding.message and finding.fix


def real(name, tmp_path):
    return opened(copy_corpus(name, tmp_path / name))


@pytest.mark.parametrize("name", ["eips", "specdojo"])
def test_few_real_good_documents_get_a_major(tmp_path, name):
    corpus = real(name, tmp_path)
    good = [path for path in corpus.paths if corpus.is_good(path)]
    flagged = [path for path in good if any(finding.serious for finding in findings(corpus, path))]
    assert 0 < len(flagged) <= len(good) / 10


def test_known_gaps_in_real_kata(tmp_path):
    corpus = real("specdojo", tmp_path)
    for path, rule in (
        ("rulebooks/ntp-rulebook.md", "boilerplate"),
        ("rulebooks/gl-rulebook.md", "missing-section"),
        ("samples/opr-batch-sample.md", "related-document"),
    ):
        assert (rule, "major") in brief(corpus, f"docs/ja/specdojo/{path}")


def test_the_good_examples_have_no_findings(tmp_path):
    corpus = opened(Path(shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples")))
    good = [path for path in corpus.paths if corpus.is_good(path)]
    assert len(good) >= 12
    assert [finding for path in good for finding in findings(corpus, path)] == []
