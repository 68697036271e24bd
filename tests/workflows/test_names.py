"""A name is the same whether it is composed (NFC) or decomposed (NFD), on disk or where it is typed."""

import json
from unicodedata import normalize

import pytest
from disk import commit, git
from repository import VIEWPOINTS, reply

GUIDE, OTHER = "設計ガイド/0001-データ.md", "設計ガイド/0002-ページ.md"
TEXT = "# データ\n\n保存の方針を述べます。\n"


@pytest.fixture(params=[("NFD", "NFC"), ("NFC", "NFD")], ids="-".join)
def forms(request, repo):
    """How a name is saved, and how it is typed."""
    saved, typed = (lambda text, form=form: normalize(form, text) for form in request.param)
    repo.write(saved(GUIDE), TEXT)
    repo.write(saved(OTHER), "# ページ\n\n画面の方針を述べます。\n")
    return saved, typed


@pytest.mark.parametrize(
    "file, text", [("tehon.toml", 'exclude = ["設計ガイド/"]'), (".gitignore", "*データ.md")]
)
def test_patterns_leave_it_out(repo, forms, file, text):
    saved, typed = forms
    assert saved(GUIDE) in repo.run("list").stdout
    repo.write(file, typed(text))
    assert saved(GUIDE) not in repo.run("list").stdout


def test_it_is_found_from_the_command_line_and_the_configuration(repo, forms):
    saved, typed = forms
    repo.write("tehon.toml", typed(f'[kinds.guide]\npaths = ["設計ガイド/"]\ntemplate = "{OTHER}"\n'))
    graded = repo.graded(typed(GUIDE), "--reference", typed(OTHER))
    assert (graded["path"], graded["kind"], graded["reference"]) == (saved(GUIDE), "guide", saved(OTHER))
    assert repo.json("explain", typed(GUIDE))["discovery"]["template"] == saved(OTHER)


def test_a_link_reaches_its_anchors_and_a_dismissal_outlives_the_other_form(repo, forms):
    saved, typed = forms
    text = f"{TEXT}\n[a](0002-ページ.md#ページ) [b](0002-ページ.md#ないぞ)\n"
    repo.write(saved(GUIDE), typed(text))
    (finding,) = repo.graded(saved(GUIDE))["findings"]
    assert typed("#ないぞ") in finding["message"]
    repo.run("dismiss", saved(GUIDE), "--reason", "made by the site")
    (repo.root / saved(GUIDE)).unlink()
    repo.write(typed(GUIDE), saved(text))
    repo.write(typed(OTHER), repo.read(saved(OTHER)))
    assert not repo.graded(typed(GUIDE))["findings"]


def test_a_submission_names_it(repo, forms):
    saved, typed = forms
    entry = {"path": typed(GUIDE), "viewpoints": [{"id": it, "level": 4} for it in VIEWPOINTS]}
    assert repo.apply(json.dumps({"documents": [entry]}), path=".")["path"] == saved(GUIDE)


def test_its_record_is_the_same_file(repo, forms):
    saved, typed = forms
    repo.apply(reply(), path=saved(GUIDE))
    files = list(repo.root.glob(".tehon/grades/*"))
    (repo.root / saved(GUIDE)).unlink()
    repo.write(typed(GUIDE), TEXT)
    repo.apply(reply(), path=typed(GUIDE))
    assert list(repo.root.glob(".tehon/grades/*")) == files


def test_since_sees_no_change_where_git_spells_it_otherwise(repo, forms):
    saved, typed = forms
    commit(repo.root)
    (repo.root / saved(GUIDE)).unlink()
    repo.write(typed(GUIDE), TEXT)
    assert not repo.json("grade", "--since", "HEAD")["documents"]


def test_since_reports_the_link_that_a_deletion_broke_in_an_untouched_document(repo, forms):
    saved, typed = forms
    repo.write(saved(GUIDE), typed(f"{TEXT}\nTODO\n\n[a](0002-ページ.md)\n"))
    commit(repo.root)
    git(repo.root, "rm", saved(OTHER))
    findings = repo.graded("--since", "HEAD")["findings"]
    assert {it["rule"]: it["new"] for it in findings} == {"placeholder": False, "dead-link": True}


def test_headings_that_differ_in_number_or_form_alone_are_one(repo, forms):
    saved, typed = forms
    headings = (saved("１．データ"), typed("2、データ"), "1.x", "2.x", "手順①", "手順1")
    repo.write(
        "guide/a.md", "# 題\n" + "".join(f"\n## {it}\n\n{n}番目の節です。\n" for n, it in enumerate(headings))
    )
    assert [(it["rule"], it["line"]) for it in repo.graded("guide/a.md")["findings"]] == [
        ("duplicate-section", 7)
    ]


def test_two_files_of_one_name_do_not_take_each_others_record(repo):
    first, second = (normalize(form, "ガ.md") for form in ("NFC", "NFD"))
    repo.write(first, TEXT)
    repo.write(second, f"{TEXT}\n別の文書です。\n")
    if repo.read(first) != TEXT:
        pytest.skip("this file system takes the two for one file")
    repo.apply(reply(), path=first)
    (error,) = repo.apply(reply(), path=second, exits=3)["errors"]
    assert "Rename one" in error["message"] and [it["path"] for it in repo.records()] == [first]
