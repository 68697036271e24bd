"""tehon's arithmetic gives the scores that SpecDojo stored."""

import pytest
import yaml
from disk import real_corpus

from tehon.grades.arithmetic import weigh
from tehon.rubrics.rubric import Rubric, Viewpoint

# A kata's categories: the weight in the first rubric and in the second, and the viewpoints.
CATEGORIES = {
    "quality": (35, 25, "qe-verifiability qe-kata-conformance dev-testability"),
    "usability": (25, 18, "arc-conciseness ux-"),
    "architecture": (20, 14, "arc-document-structure arc-single-responsibility arc-technical-constraints"),
    "consistency": (20, 13, "qe-omissions-consistency arc-cross-document-consistency"),
    "purpose": (0, 8, "po-purpose-alignment po-decision-readiness"),
    "implementation": (0, 6, "dev-implementation-readiness dev-change-impact"),
    "operations": (0, 6, "po-publication-accountability ops-"),
    "planning": (0, 5, "pm-"),
    "business": (0, 5, "ba-"),
}


def category(viewpoint):
    return next(name for name, row in CATEGORIES.items() if viewpoint[3:].startswith(tuple(row[2].split())))


@pytest.mark.parametrize(
    "name",
    [
        "opr-support-sample.md",
        "pm-issue-log-template.md",
        "stc-sample.md",
        "specdojo.br-template.yaml",
        "specdojo.opr-support-sample.yaml",
    ],
)
def test_the_levels_give_the_stored_scores(name):
    record = next(yaml.safe_load_all((real_corpus("specdojo-graded") / name).read_text(encoding="utf-8")))
    record = record["specdojo"]["grade"] if name.endswith(".md") else record
    levels = {viewpoint: answer["level"] for viewpoint, answer in record["viewpoints"].items()}
    edition = ["grade-rubric-v1", "grade-rubric-v2"].index(record["rubric"])
    rubric = Rubric(
        id=record["rubric"],
        pass_score=70,
        weights={name: row[edition] for name, row in CATEGORIES.items()},
        levels=(),
        viewpoints=tuple(Viewpoint(id=item, category=category(item), title="", checks=()) for item in levels),
    )
    categories = {name: value["score"] for name, value in record["categories"].items()}
    assert weigh(levels, rubric) == (record["score"], categories)
