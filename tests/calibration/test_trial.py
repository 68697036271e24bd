import json
from itertools import count
from pathlib import Path

from calibration.scripted import has_reference, judge, lines_of, reply

import tehon
from tehon.reports.trial import render

TARGET = "adr/0002-connect-controllers-over-mqtt.md"


def swayed(plan):
    first, second, third = list(lines_of(plan))[10:13]
    if has_reference(plan):
        return reply(plan, [("major", first, "The timeout lacks units."), ("major", second, "No owner.")])
    return reply(plan, [("minor", first, "Units of the timeout?"), ("minor", third, "Wordy <i>.")])


def test_a_shift_is_shown_with_the_findings_that_moved(repo):
    result = tehon.trial(TARGET, judges=[judge(swayed)])
    without, shown = result.documents[0].arms
    assert (without.noise, without.shift, shown.shift.noise, shown.shift.beyond_noise) == (0, None, 0, True)
    assert shown.shift.points == shown.mean - without.mean < 0
    assert [(it.change, it.was, it.now, it.steady) for it in shown.shift.changes] == [
        ("severity", "minor", "major", True),
        ("appeared", None, "major", True),
        ("vanished", "minor", None, True),
    ]
    assert "beyond the noise in 1 of 1" in render(result) and "Wordy &lt;i&gt;" in render(result, "html")


def test_every_repeat_of_every_trial_is_a_call_and_noise_is_no_shift(repo):
    calls = count()

    def moody(plan):
        return reply(plan, [("major", list(lines_of(plan))[10], "Unclear.")] if next(calls) % 2 else [])

    for _ in range(2):
        result = tehon.trial(TARGET, judges=[judge(moody)], references=tehon.References(seed=1), repeat=3)
    shown = result.documents[0].arms[1]
    assert next(calls) == 12
    assert shown.noise > abs(shown.shift.points) > 0
    assert (shown.shift.beyond_noise, shown.unsteady) == (False, 1)


def test_stored_grades_are_neither_used_nor_changed(repo):
    tehon.grade(TARGET, judge=judge(swayed))
    stored = {path: path.read_bytes() for path in (repo / ".tehon/grades").rglob("*.*")}
    plans = []
    judges = [
        judge(lambda plan: plans.append(plan) or reply(plan), "kind"),
        judge(lambda plan: "?", "broken"),
    ]
    result = tehon.trial(TARGET, judges=judges, arms=["none"])
    kind, broken = result.documents[0].arms
    assert plans and not any("Wordy" in plan for plan in plans) and not kind.runs[0].findings
    assert (broken.mean, broken.shift, result.arms[1].cost.failures, len(result.errors)) == (None, None, 2, 1)
    assert stored and stored == {path: path.read_bytes() for path in (repo / ".tehon/grades").rglob("*.*")}


def test_a_saved_plan_keeps_its_text_and_reference_through_a_folder(run, repo, tmp_path):
    (saved,) = tehon.plan(TARGET, references=tehon.References(random=True)).plans
    with Path(TARGET).open("a") as file:
        file.write("\nA later afterthought.\n")
    folder = tmp_path / "plans"
    command = ("trial", saved.plan, "--judge", f"folder:{folder}", "--repeat", 3, "--format", "json")
    assert run(*command).exit_code == 3
    plans = {path: path.read_text(encoding="utf-8") for path in folder.glob("*.plan.md")}
    assert len(plans) == 6 == len(json.loads((folder / "batches.json").read_text())["batches"])
    for path, plan in plans.items():
        assert "afterthought" not in plan and (f"`{saved.reference}`" in plan) == has_reference(plan)
        Path(str(path).replace(".plan.", ".reply.")).write_text(swayed(plan))
    result = run(*command)
    (document,) = json.loads(result.stdout)["documents"]
    assert (result.exit_code, [len(it["runs"]) for it in document["arms"]]) == (0, [3, 3])


def test_a_trial_needs_a_judge_and_a_real_plan(run):
    assert "Add --judge" in run("trial", TARGET).stderr
    assert run("trial", "--plan", TARGET, "--judge", "folder:p").exit_code == 2
