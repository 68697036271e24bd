import pytest
from disk import link, read_document, real_corpus
from specdojo.made import (
    BASE,
    PLAN,
    PLAN_TEXT,
    VIEWPOINTS,
    make_project,
    viewpoint,
    viewpoints_file,
    write,
)

from tehon.documents.document import Document
from tehon.errors import UsageError
from tehon.specdojo.project import open_project

COMMON = "docs/ja/specdojo/defaults/pm-review-viewpoints.yaml"
EXTENDS = {"extends": "specdojo:pm-review-viewpoints"}
SAMPLE = "docs/ja/specdojo/samples/a.md"


def rubric(root, path=PLAN, text=PLAN_TEXT):
    return open_project(root, None).rubric_for(Document(path, text))


def ids(root, *document):
    return [item.id for item in rubric(root, *document).viewpoints]


def test_without_the_folder_there_is_no_project(tmp_path):
    assert open_project(tmp_path, None) is None
    with pytest.raises(UsageError, match="--project"):
        open_project(tmp_path, "shop")


def test_the_project_is_the_one_named_else_the_first(tmp_path):
    make_project(tmp_path)
    assert open_project(tmp_path, None).id == "shop"
    assert open_project(tmp_path, "bare").target_of(PLAN) is None
    with pytest.raises(UsageError, match="Did you mean `shop`"):
        open_project(tmp_path, "shpo")


def test_targets_criteria_and_dependencies(tmp_path):
    make_project(tmp_path)
    project = open_project(tmp_path, None)
    assert project.target_of(SAMPLE) == "kata"
    assert project.target_of(PLAN) == project.target_of("docs/ja/product/scope.md") == "deliverable"
    for path in (
        f"{BASE}/plans/log.md",
        f"{BASE}/plans/trash/old.md",
        SAMPLE[:-4] + "generated/a.md",
        "a.md",
    ):
        assert project.target_of(path) is None
    assert [(item.id, item.roles) for item in project.done_criteria(PLAN)] == [
        ("DC-001", ("PO",)),
        ("DC-002", ("PM", "QE")),
    ]
    assert project.dependencies(PLAN) == ["docs/ja/product/scope.md"]


def test_the_target_picks_the_weights_and_the_viewpoints(tmp_path):
    make_project(tmp_path)
    assert rubric(tmp_path).weights == {"quality": 30, "architecture": 70}
    assert [item.checks for item in rubric(tmp_path).judged] == [
        ("Is it?", "Look at: Headings."),
        ("Is it?",),
    ]
    assert set(ids(tmp_path)) - set(ids(tmp_path, SAMPLE)) == {"vp-qe-config-validity"}
    assert rubric(tmp_path, "not/in/the/catalog.md") == rubric(tmp_path)
    assert rubric(tmp_path, "README.md", "# Shop\n") is None


def test_a_file_for_reviews_only_gives_no_rubric(tmp_path):
    make_project(tmp_path, {"viewpoints": [viewpoint("vp-a")]})
    assert rubric(tmp_path) is None


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("rulebook: r", ["vp-only", "vp-strict"]),
        ("rulebook: other", ["vp-except", "vp-strict"]),
        ("rulebook: none", ["vp-only", "vp-except"]),
        ("id: r, type: rulebook", ["vp-only", "vp-strict"]),
        ("frontmatter_template: { specdojo: { rulebook: r } }", ["vp-only", "vp-strict"]),
    ],
)
def test_document_kinds(tmp_path, keys, expected):
    file = viewpoints_file(
        viewpoint("vp-only", document_kinds={"include": ["r"]}),
        viewpoint("vp-except", document_kinds={"exclude": ["r"]}),
        viewpoint("vp-strict", document_kinds={"unclassified": "exclude"}),
    )
    make_project(tmp_path, file)
    assert ids(tmp_path, SAMPLE, f"---\nspecdojo: {{ {keys} }}\n---\n") == expected


def test_the_first_edition_grades_only_what_is_continuous(tmp_path):
    file = viewpoints_file(
        viewpoint("vp-a", evaluation="agent", continuous=True),
        viewpoint("vp-b", evaluation="agent", continuous=False),
        viewpoint("vp-c", evaluation="human", continuous=True),
        viewpoint("vp-d", evaluation="deterministic"),
    )
    make_project(tmp_path, file)
    assert ids(tmp_path) == ["vp-a"]


@pytest.mark.parametrize("place", [COMMON, f"node_modules/specdojo/{COMMON}"])
def test_extending_replaces_appends_and_disables(tmp_path, place):
    own = {
        "viewpoints": [viewpoint("vp-new"), viewpoint("vp-clear", check="Ours?")],
        "role_viewpoint_sets": [{"role": "PO", "viewpoints": ["vp-new"]}],
        "disabled": {"viewpoints": ["vp-whole"]},
    }
    make_project(tmp_path, EXTENDS | own)
    write(tmp_path, place, viewpoints_file())
    assert [(item.id, item.checks) for item in rubric(tmp_path).judged] == [
        ("vp-clear", ("Ours?",)),
        ("vp-new", ("Is it?",)),
    ]


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"extends": "other"}, "`extends` can only be"),
        ({"viewpoints": [viewpoint("vp-clear")] * 2}, "`vp-clear` twice"),
        ({"viewpoints": ["vp-clear"]}, "each have `id`"),
        ({"disabled": {"viewpoints": ["vp-claer"]}}, "Did you mean `vp-clear`"),
        ({"viewpoints": [viewpoint("vp-clear")], "disabled": {"viewpoints": ["vp-clear"]}}, "both in"),
        ({"viewpoints": [viewpoint("vp-clear", "taste")]}, "unknown category `taste`"),
        ({"viewpoints": [viewpoint("vp-clear", "taste")], "categories": [{"id": "taste"}]}, "no weight"),
        ({"viewpoints": [viewpoint("vp-new")]}, "no role's set"),
        ({"viewpoints": [viewpoint("vp-clear", continuous=True)]}, "Remove `continuous`"),
        ({"viewpoints": [viewpoint("vp-clear", evaluation="guess")]}, "guess"),
        ({"grade_rubric": viewpoints_file()["grade_rubric"] | {"levels": []}}, "each level"),
        ({"disabled": {"viewpoints": ["vp-clear", "vp-whole"]}}, "no viewpoint for a judge"),
    ],
)
def test_a_faulty_viewpoints_file_is_named(tmp_path, own, cause):
    make_project(tmp_path, EXTENDS | own)
    write(tmp_path, COMMON, viewpoints_file())
    with pytest.raises(UsageError, match=f"{VIEWPOINTS}: .*{cause}"):
        rubric(tmp_path)


def test_a_missing_common_file_says_where_to_put_it(tmp_path):
    make_project(tmp_path, EXTENDS)
    with pytest.raises(UsageError, match=COMMON):
        rubric(tmp_path)


def test_nothing_outside_the_root_is_read(tmp_path):
    root = tmp_path / "root"
    make_project(root)
    (root / VIEWPOINTS).rename(tmp_path / "outside.yaml")
    link(root / VIEWPOINTS, tmp_path / "outside.yaml")
    with pytest.raises(UsageError, match="outside the root"):
        rubric(root)


def test_a_broken_configuration_is_named(tmp_path):
    write(tmp_path, ".specdojo/specdojo.config.json", '{"projects": ')
    with pytest.raises(UsageError, match=r"specdojo\.config\.json"):
        open_project(tmp_path, None)


def test_the_code_checks_run_where_the_rubric_has_them(tmp_path):
    make_project(tmp_path)
    text = "---\nspecdojo:\n  id: a\n---\n<!-- _TODO_ -->\n## 計画\n\n_ASSUMPTION_\n\n_TODO_\n"
    project = open_project(tmp_path, None)
    found = project.code_findings(Document(PLAN, text), "ja")
    assert [(item.viewpoint, item.cause, item.line) for item in found] == [
        *(("vp-arc-document-structure", cause, 6) for cause in ("type", "status", "title")),
        ("vp-qe-config-validity", "marker", 8),
    ]
    assert len(project.code_findings(Document(SAMPLE, text), "en")) == 3
    assert project.code_findings(Document(PLAN, PLAN_TEXT), "en") == []


def test_a_real_project():
    root = real_corpus("specdojo")
    project = open_project(root, None)
    plan = "docs/ja/projects/prj-0001/030-project-management/pm-plan.md"
    assert project.target_of(plan) == "deliverable"
    assert len(project.done_criteria(plan)) == 3
    assert [(root / path).exists() for path in project.dependencies(plan)] == [True, True]
    assert project.rubric_for(read_document(root, plan)) is None
