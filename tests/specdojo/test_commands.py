"""A SpecDojo project with its own rubric, through the commands."""

import json

import pytest
import yaml
from fake_server import question, schema
from repository import Repository, defect, reply, sound, via
from specdojo.made import BASE, PLAN, VIEWPOINTS, make_project, viewpoint, viewpoints_file, write

RESULT = f"{BASE}/execution/grade/results/shop.plan.yaml"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    make_project(tmp_path)
    monkeypatch.chdir(tmp_path)
    return Repository(tmp_path)


def test_plan_apply_and_validate(shop):
    planned, _ = shop.plan("--target", "deliverable", "--project", "shop", path=PLAN)
    text = reply(planned["viewpoints"], planned["id"], **{"vp-clear": "LEVEL: 2\nFINDING major line=3: Who?"})
    text += "[DONE_CRITERIA]\nDC-001: unsatisfied: no owner\nDC-002: satisfied\n[END DONE_CRITERIA]\n"
    document = shop.apply(text, "--body-lines", "--inline", "--sidecar", path=PLAN)
    assert document["findings"][0]["line"] == shop.line("Somebody orders", PLAN)
    result = yaml.safe_load(shop.read(RESULT))
    assert (result["score"], result["findings"][0]["line"]) == (93, 3)
    assert result["done_criteria"]["unsatisfied"] == {"DC-001": ["PO"]}
    assert shop.json("validate")["checked"] == 1
    assert shop.json("list", "--target", "deliverable", "--verdict", "needs-work")["paths"] == [PLAN]


def test_a_rerun_asks_for_a_done_criterion_that_had_no_answer(shop, server):
    server.handler = lambda body: "{}" if "Gives a date" in question(body) else sound(body)
    shop.run("grade", PLAN, *via(server), exits=3)
    server.requests.clear()
    server.handler = sound
    for _ in range(2):
        assert len(shop.graded(PLAN, *via(server))["done_criteria"]) == 2
    assert ["Gives a date" in question(body) for body in server.requests] == [True]


def test_a_rerun_leaves_the_criteria_of_a_joint_answer_as_they_were(shop, server):
    def first(body):
        names = [name for name in schema(body)["required"] if name != "DC-002"]
        unmet = {"DC-001": json.loads(sound(body, defect("Somebody orders", "No owner.")))}
        return (
            json.dumps(dict.fromkeys(names, json.loads(sound(body))) | unmet) if "DC-001" in names else "{}"
        )

    server.handler = first
    shop.run("grade", PLAN, *via(server), "--together", exits=3)
    server.requests.clear()
    server.handler = sound
    criteria = shop.graded(PLAN, *via(server), "--together")["done_criteria"]
    assert [it["status"] for it in criteria] == ["unsatisfied", "satisfied"]
    assert len(server.requests) == 1


def test_a_document_that_no_judged_viewpoint_covers_does_not_pass_unread(shop, server):
    viewpoints = viewpoints_file(
        viewpoint("vp-clear", grade_targets=["kata"]),
        viewpoint("vp-arc-document-structure", "architecture", evaluation="deterministic"),
    )
    write(shop.root, VIEWPOINTS, viewpoints)
    server.handler = sound
    document = shop.graded(PLAN, *via(server))
    assert (document["rubric"], len(server.requests)) == ("tehon-1", 9 + 2)
