import json
from collections import Counter

import pytest
from calibration.scripted import flag_everything, guess, has_reference, judge, knowing, plan_id, reply

import tehon
from tehon.calibration.seeding import DEFECTS
from tehon.reports.calibration import render


def calibrate(*judges, **options):
    return tehon.calibrate(judges=judges, **{"seed": 1} | options)


def texts(repo):
    return {path: path.read_bytes() for path in repo.rglob("*.md")}


def test_the_rules_alone_are_measured_repeatably_and_evenly(run, repo):
    before = texts(repo)
    first, again, other = (
        json.loads(run("calibrate", "--seed", seed, "--sample", 26, "--format", "json").stdout)
        for seed in (1, 1, 2)
    )
    (arm,) = first["arms"]
    assert first == again and arm["cases"] != other["arms"][0]["cases"]
    assert (first["version"], first["controls"], arm["judge"], arm["false_alarm_rate"]) == (1, 9, None, 0)
    assert {it["name"]: it["seeded"] for it in arm["defects"]} == dict.fromkeys(DEFECTS, 2)
    found = {it["name"]: it["found"] for it in arm["defects"]}
    assert (found["placeholder"], found["negated-must"]) == (2, 0)
    assert max(Counter(it["document"] for it in arm["cases"] if it["lines"]).values()) <= 3
    assert texts(repo) == before


@pytest.mark.parametrize("script", [reply, flag_everything, guess])
def test_a_judge_that_does_not_read_is_useless(repo, script):
    own, rules = calibrate(judge(script), arms=["none"], language="en").arms
    assert own.verdict == "useless" and "useless, don't gate on it" in own.conclusion
    assert own.cost.failures == 0
    assert own.recall_with_rules.value >= rules.recall.value > 0.3
    assert own.originals_flagged.value == (script is not reply)


def test_a_judge_that_knows_the_answers_is_good_and_later_grades_say_so(repo):
    oracle = judge(knowing(calibrate(judge(reply))), "oracle")
    assert tehon.grade("adr", judge=oracle, dry_run=True).calibration is None
    result = calibrate(oracle)
    assert [(it.verdict, it.recall.value, it.false_alarm_rate) for it in result.arms[:2]] == [
        ("good", 1, 0)
    ] * 2
    assert not (repo / ".tehon/grades").exists()
    assert (repo / ".tehon/calibrations/.gitignore").read_text() == "*\n"
    assert "100% of 39 seeded defects" in tehon.grade("adr", judge=oracle, dry_run=True).calibration
    assert tehon.grade("adr", judge=judge(guess), dry_run=True).calibration is None


def test_a_reference_that_helps_is_said_to_and_few_cases_are_not_concluded_from(repo):
    oracle = knowing(calibrate(judge(reply), language="en"))
    helped = judge(lambda plan: oracle(plan) if has_reference(plan) else reply(plan), "helped")
    (comparison,) = calibrate(helped, language="en").comparisons
    assert comparison.conclusion.startswith("the reference adds 100 points of recall (")
    few = calibrate(helped, language="en", sample=2)
    assert all("too few cases to tell" in it.conclusion for it in (*few.arms, *few.comparisons))


def test_failures_are_neither_misses_nor_finds(repo):
    oracle = knowing(calibrate(judge(reply), arms=["none"]))
    result = calibrate(
        judge(lambda plan: "?" if plan_id(plan) < "7" else oracle(plan), "flaky"), arms=["none"]
    )
    arm = result.arms[0]
    assert (arm.verdict, arm.recall.value, len(result.errors)) == ("failing", 1, 1)
    assert sum(it.seeded + it.failed for it in arm.defects) == 39 > arm.recall.cases


def test_arms_share_their_cases_and_each_text_is_sent_once_without_the_rules_findings(repo):
    plans = []
    listener = judge(lambda plan: plans.append(plan) or reply(plan), "listener")
    priced = calibrate(listener, arms=["none", "digest", "full"], dry_run=True, language="en")
    assert not plans and not (repo / ".tehon/calibrations").exists()
    result = calibrate(listener, arms=["none", "digest", "full"], language="en")
    assert (
        len(set(plans))
        == len(plans)
        == 3 * (result.documents + 52)
        == sum(it.cost.plans for it in priced.prices)
    )
    assert (
        len({tuple((it.document, it.description, it.lines) for it in arm.cases) for arm in result.arms}) == 1
    )
    assert (
        len({(it.document, it.reference) for arm in result.arms[1:3] for it in arm.cases}) == result.documents
    )
    messages = {finding.message for case in result.arms[-1].cases for finding in case.findings}
    assert messages and not any(message in plan for message in messages for plan in plans)


def test_a_token_cap_concludes_nothing_and_the_next_run_goes_on(repo):
    stopped = tehon.calibrate(judges=[judge(reply)], sample=6, max_tokens=20_000)
    assert (stopped.complete, stopped.arms) == (False, ()) and not (repo / ".tehon/calibrations").exists()
    resumed = tehon.calibrate(judges=[judge(reply)], sample=6)
    assert resumed.seed == stopped.seed and resumed.arms[0].cost.cached_replies > 0
    assert tehon.calibrate(judges=[judge(reply)], sample=6).seed != stopped.seed


def test_a_folder_is_answered_blind_over_two_runs(run, repo, tmp_path):
    folder = tmp_path / "plans"
    command = ("calibrate", "--judge", f"folder:{folder}", "--sample", 13, "--format", "json")
    first = run(*command)
    assert (first.exit_code, first.stderr.count("error:"), json.loads(first.stdout)["arms"]) == (3, 1, [])
    assert not (repo / ".tehon/calibrations").exists()
    plans = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.plan.md")}
    batches = json.loads((folder / "batches.json").read_text())["batches"]
    assert sorted(name for batch in batches for name in batch) == sorted(plans)
    for name, plan in plans.items():
        (folder / name.replace(".plan.", ".reply.")).write_text(reply(plan))
    spoilt = folder / min(plans).replace(".plan.", ".reply.")
    spoilt.write_text("?")
    assert run(*command).exit_code == 3
    spoilt.write_text(reply(plans[min(plans)]))

    last = run(*command)
    arms = json.loads(last.stdout)["arms"][:2]
    assert (last.exit_code, [it["reference"] for it in arms]) == (0, ["none", "full"])
    assert {path.name for path in folder.glob("*.plan.md")} == set(plans)
    targets = {it["plan"]: it["document"] for arm in arms for it in (*arm["cases"], *arm["originals"])}
    references = {it["document"]: it["reference"] for it in arms[1]["cases"]}
    for batch in batches:
        seen = [targets[name.partition("-")[0]] for name in batch]
        (with_reference,) = {has_reference(plans[name]) for name in batch}
        assert len(set(seen)) == len(seen)
        assert not (with_reference and {references[it] for it in seen} & set(seen))
    assert len(batches) < len(plans) / 2


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_judges_words_stay_text_in_every_report(repo, language):
    def hostile(plan):
        return guess(plan).replace("Fault", "<script>\x1b[2J")

    result = calibrate(judge(hostile, "<b>\x1b[2J"), sample=13, language=language)
    page = render(result, "html")
    assert "<svg" in page and "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page
    assert "\x1b[2J" not in render(result)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--defect", "paddng"], "Did you mean"),
        (["--base-url", "http://127.0.0.1:9"], "Add --judge"),
        (["--judge", "folder:p", "--base-url", "http://127.0.0.1:9"], "no server"),
        (["--judge", "folder:p", "--arm", "none", "--random-reference"], "--arm full"),
        (["adr/0010-return-uncollected-parcels.md"], "No good document"),
    ],
)
def test_wrong_usage(run, arguments, message):
    result = run("calibrate", *arguments)
    assert result.exit_code == 2 and message in result.stderr


def test_a_base_url_goes_to_the_judges_with_a_server(run):
    judges = ("--judge", "folder:p", "--judge", "openai:m", "--base-url", "http://127.0.0.1:9/v1")
    result = run(
        "calibrate", *judges, "--context-size", 16_000, "--sample", 2, "--dry-run", "--format", "json"
    )
    assert [it["reference"] for it in json.loads(result.stdout)["prices"]] == ["none", "digest"] * 2
