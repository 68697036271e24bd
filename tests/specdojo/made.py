"""Grades and small SpecDojo projects for the tests of inline grades and result files."""

import json

import yaml

from tehon.findings import JUDGE, Finding
from tehon.grades.arithmetic import compute_grade
from tehon.grades.grade import Conditions, Judgement
from tehon.rubrics.load import built_in

TIME = "2027-01-02T03:04:05.678Z"
BASE = "docs/ja/projects/shop"
VIEWPOINTS = f"{BASE}/viewpoints.yaml"


def finding(line, message="Say who does this.", *, viewpoint="readability", severity="minor", rule=JUDGE):
    return Finding(rule=rule, viewpoint=viewpoint, severity=severity, line=line, quote="", message=message)


def grade(*findings, rubric=None, at=TIME, reference=None, judge="ollama:small", **more):
    rubric = rubric or built_in("en")
    judgement = Judgement(
        conditions=Conditions(
            text_hash="", rubric=rubric.id, rubric_hash="", judge=judge, reference=reference
        ),
        graded_at=at,
        levels={viewpoint.id: 4 for viewpoint in rubric.judged},
        findings=tuple(item for item in findings if item.rule == JUDGE),
        **more,
    )
    return compute_grade(rubric, [item for item in findings if item.rule != JUDGE], judgement)


def viewpoint(name, category="quality", **more):
    return {
        "id": name,
        "role": "QE",
        "category": category,
        "check": "Is it?",
        "evaluation": "referential",
    } | more


def viewpoints_file(*viewpoints):
    viewpoints = viewpoints or (
        viewpoint("vp-clear", evidence="Headings."),
        viewpoint("vp-whole", "architecture"),
        viewpoint("vp-arc-document-structure", "architecture", evaluation="deterministic"),
        viewpoint("vp-qe-config-validity", evaluation="deterministic", grade_targets=["deliverable"]),
    )
    return {
        "id": "specdojo:pm-review-viewpoints",
        "categories": [{"id": "quality"}, {"id": "architecture"}],
        "grade_rubric": {
            "id": "shop-rubric",
            "pass_score": 75,
            "levels": [{"level": n, "name": f"L{n}", "description": "So so."} for n in range(5)],
            "weights": {
                "kata": {"quality": 60, "architecture": 40},
                "deliverable": {"quality": 30, "architecture": 70},
            },
        },
        "viewpoints": list(viewpoints),
        "role_viewpoint_sets": [{"role": "QE", "viewpoints": [item["id"] for item in viewpoints]}],
    }


CATALOG = f"""\
base_path: /{BASE}
groups:
  - base_path: plans
    deliverables:
      - local_id: plan
        path: plan.md
        depends_on: [scope, unknown]
        done_criteria:
          - {{ text: Names an owner, roles: [PO], viewpoint: vp-clear }}
          - {{ text: Gives a date, roles: [PM, QE], viewpoint: vp-whole }}
      - {{ local_id: log, path: log.md, kind: generated }}
      - {{ local_id: old, path: trash/old.md }}
    groups:
      - base_path: /docs/ja/product
        deliverables:
          - local_id: scope
            path: scope.md
            depends_on:
"""
PLAN = f"{BASE}/plans/plan.md"
PLAN_TEXT = """\
---
specdojo:
  id: shop:plan
  type: project
  status: draft
---

# Plan

Somebody orders the stock.

| Item | Day |
| - | - |
| Tea | Monday |
"""


def write(root, name, content):
    path = root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else yaml.safe_dump(content)).encode())
    return path


def make_project(root, viewpoints=None):
    paths = {
        "base_path": BASE,
        "catalog_path": "catalog",
        "execution_path": "execution",
        "viewpoints_path": "viewpoints.yaml",
    }
    write(root, ".specdojo/specdojo.config.json", json.dumps({"projects": {"shop": paths, "bare": {}}}))
    write(root, VIEWPOINTS, viewpoints or viewpoints_file())
    write(root, f"{BASE}/catalog/dct-plans.yaml", CATALOG)
    write(root, PLAN, PLAN_TEXT)
