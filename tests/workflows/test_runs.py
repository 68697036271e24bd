"""Long runs: reuse, resuming, parallel work, rounds, a second opinion, and the folder judge."""

import re
import signal
import subprocess
import sys
import threading

import pytest
from fake_server import Hang, question, shared
from repository import DRAFT, GAPS, GOOD, Agent, asked, defect, reply, sound, via

import tehon
from tehon.errors import JudgeError

PINNED = tehon.References(pinned=GOOD)
RANDOM = tehon.References(random=True)


def target_of(plan):
    return re.search(r"Path: `(\S+)`", plan)[1]


def reference_of(plan):
    return re.search(r"reference\)\n\n`(\S+)`", plan)[1]


@pytest.mark.parametrize("references", [None, PINNED, tehon.References(random=True, seed=3)])
def test_a_rerun_with_nothing_changed_makes_no_request(repo, references):
    agent = Agent(lambda plan: {"focus": "LEVEL: 3\nFINDING minor line=8: Long title."})
    first = tehon.grade("adr", judge=agent, references=references, inline=True)
    records = repo.records()
    again = tehon.grade("adr", judge=agent, references=references, inline=True)
    assert (len(agent.plans), again.usage.requests, repo.records()) == (10, 0, records)
    assert [it.findings for it in again.documents] == [it.findings for it in first.documents]


@pytest.mark.parametrize("change", ["text", "reference", "related", "rubric", "model"])
def test_whatever_shapes_a_reply_is_a_change(repo, change):
    repo.write("adr/template.md", "# Title\n\n## Context\n\n## Decision\n\n## Consequences\n")
    agent = Agent()
    changed_only = {"references": PINNED, "filters": tehon.Filters(changed_only=True)}
    tehon.grade(DRAFT, judge=agent, **changed_only)
    assert tehon.grade(DRAFT, judge=agent, **changed_only).documents == ()
    if change == "rubric":
        repo.write("tehon.toml", 'rubric = "r.yaml"\n')
        repo.write("r.yaml", "id: tehon-1\nextends: tehon\nlevels: {4: Flawless.}\n")
    elif change == "model":
        agent = Agent(name="another")
    else:
        path = {"text": DRAFT, "reference": GOOD, "related": "adr/template.md"}[change]
        repo.edit(path, "## Context\n", "## Context\n\nSay what forces are at play.\n")
    assert tehon.grade(DRAFT, judge=agent, **changed_only).usage.requests == 1


def test_fresh_asks_again(repo):
    agent = Agent()
    for _ in range(3):
        tehon.grade(DRAFT, judge=agent, fresh=True)
    assert len(agent.plans) == 3


def test_a_failure_on_the_third_of_five_costs_only_the_third(repo):
    def script(plan):
        if target_of(plan) == GOOD:
            raise JudgeError("out of memory")
        return {}

    five = {"references": RANDOM, "filters": tehon.Filters(limit=5)}
    failing, mended = Agent(script), Agent()
    report = tehon.grade("adr", judge=failing, **five)
    assert ([error.path for error in report.errors], len(repo.records())) == ([GOOD], 4)
    assert tehon.grade("adr", judge=mended, **five).errors == ()
    assert mended.plans == [failing.plans[2]]
    tehon.grade("adr", "runbooks", judge=mended, references=RANDOM)
    before = len(mended.plans)
    tehon.grade("adr", "runbooks", judge=mended, references=RANDOM)
    assert len(mended.plans) > before


def test_a_refused_reply_earns_one_more_try_with_the_reason(repo):
    agent = Agent(lambda plan: {} if "not accepted" in plan else {"focus": "LEVEL: high"})
    assert tehon.grade(DRAFT, judge=agent).documents[0].score == 100
    assert "malformed LEVEL" in agent.plans[1]
    stubborn = Agent(lambda plan: {"focus": "LEVEL: high"}, name="stubborn")
    assert "refused" in tehon.grade(GOOD, judge=stubborn).errors[0].message
    assert len(stubborn.plans) == 2


def test_an_agent_is_asked_again_only_for_the_viewpoint_that_it_misquoted(repo):
    def script(plan):
        quote = "96 hours" if len(asked(plan)) == 1 else "a year"
        return {"focus": f"LEVEL: 2\nFINDING major: Odd.\nQUOTE: {quote}"}

    agent = Agent(script)
    (result,) = tehon.grade(DRAFT, judge=agent).documents
    assert (asked(agent.plans[1]), result.score, result.grade.judgement.dropped) == (["focus"], 95, 1)


def test_documents_are_judged_in_parallel(repo):
    together = threading.Barrier(5, timeout=30)

    def meet(plan):
        together.wait()
        return {}

    report = tehon.grade("adr", judge=Agent(meet), jobs=5)
    assert [result.score is not None for result in report.documents] == [True] * 10


def test_shards_cover_everything_once_with_the_same_draws(repo):
    agent, seeded = Agent(), tehon.References(random=True, seed=5)
    for number in (1, 2, 3):
        tehon.grade(judge=agent, references=seeded, filters=tehon.Filters(shard=(number, 3)))
    assert len(agent.plans) == len(repo.records()) == 19
    assert tehon.grade(judge=agent, references=seeded).usage.requests == 0


def test_rounds_change_the_reference_carry_findings_and_stop_when_nothing_is_added(repo):
    lines = [repo.line("96 hours"), repo.line("soon enough")]

    def script(plan):
        line = lines[min(len(agent.plans), 2) - 1]
        message = "Hours differ" if line == lines[0] else "Vague"
        return {"focus": f"LEVEL: 3\nFINDING minor line={line}: {message}."}

    agent, seeded = Agent(script), tehon.References(random=True, seed=1)
    (result,) = tehon.grade(DRAFT, judge=agent, references=seeded, rounds=6).documents
    assert len({reference_of(plan) for plan in agent.plans}) == len(agent.plans) == 3
    assert "Hours differ." in agent.plans[1]
    assert [finding.line for finding in result.findings] == lines
    assert tehon.grade(DRAFT, judge=agent, references=seeded, rounds=6).usage.requests == 0
    repo.run("grade", "--rounds", 2, "--judge", "folder:plans", exits=2)


def test_then_sends_only_what_passed_to_the_stronger_judge(repo):
    cheap = Agent(name="cheap")
    strong = Agent(
        lambda plan: {"consistency": "LEVEL: 2\nFINDING major: Differs.\nQUOTE: 96 hours"}, name="strong"
    )
    report = tehon.grade(DRAFT, GAPS, judge=cheap, then=strong)
    assert [(it.judge, it.verdict) for it in report.documents] == [
        ("cheap", "needs-work"),
        ("strong", "needs-work"),
    ]
    assert [target_of(plan) for plan in strong.plans] == [DRAFT]
    assert tehon.grade(DRAFT, GAPS, judge=cheap, then=strong).usage.requests == 0


def test_the_folder_judge_hands_over_plans_and_collects_replies(repo):
    command = ("grade", "adr", "--random-reference", "--judge", "folder:plans")
    assert repo.run(*command, exits=3).stderr.count("\n") == 1
    plans = sorted(repo.root.glob("plans/*.plan.md"))
    for plan in plans:
        repo.write(str(plan).replace(".plan.", ".reply."), reply())
    repo.write(str(plans[0]).replace(".plan.", ".reply."), "Looks fine.")
    assert len(repo.json(*command, exits=3)["errors"]) == 1
    repo.write(str(plans[0]).replace(".plan.", ".reply."), reply())
    assert all(document["score"] for document in repo.json(*command)["documents"])
    assert sorted(repo.root.glob("plans/*.plan.md")) == plans
    assert len(plans) == 10


def test_a_document_edited_during_its_run_keeps_the_edit(repo):
    agent = Agent(lambda plan: repo.edit(DRAFT, "96 hours", "72 hours") or {})
    report = tehon.grade(DRAFT, judge=agent, inline=True)
    assert [error.path for error in report.errors] == [DRAFT]
    assert "96 hours" not in repo.read(DRAFT)
    assert repo.graded(DRAFT)["stale"]


def start(server, *arguments):
    command = [sys.executable, "-m", "tehon", "grade", "adr", *via(server, "ollama"), *arguments]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_after_an_interruption_no_finished_request_is_repeated(repo, server, name, code):
    hanging = threading.Event()
    server.handler = lambda body: sound(body) if len(server.requests) < 23 else hanging.set() or Hang()
    process = start(server, "--random-reference")
    assert hanging.wait(60)
    process.send_signal(getattr(signal, name))
    assert process.wait(30) == code
    assert len(repo.records()) == 2
    server.handler = sound
    repo.run("grade", "adr", *via(server, "ollama"), "--random-reference")
    assert len({shared(body) + question(body) for body in server.requests}) == 90 == len(server.requests) - 1


def test_two_runs_at_once_both_finish(repo, server):
    server.handler = sound
    processes = [start(server, "--jobs", "3") for _ in range(2)]
    assert [process.wait(120) for process in processes] == [0, 0]
    assert len(repo.records()) == 10
    repo.run("validate")


def test_a_damaged_cache_is_rebuilt(repo):
    agent = Agent()
    tehon.grade(DRAFT, judge=agent)
    for file in [*repo.root.glob(".tehon/cache/**/*.*"), *repo.root.glob(".tehon/grades/*")]:
        file.unlink() if "grades" in file.parts else file.write_bytes(b"\xff{")
    assert tehon.grade(DRAFT, judge=agent).documents[0].score == 100
    assert len(agent.plans) == 2


def test_a_pass_still_owed_its_second_opinion_counts_as_changed(repo):
    def down(plan):
        raise JudgeError("down")

    options = {"judge": Agent(), "filters": tehon.Filters(changed_only=True)}
    assert tehon.grade(DRAFT, then=Agent(down, name="strong"), **options).errors
    strong = Agent(lambda plan: {"focus": "LEVEL: 2\nFINDING major line=8: Two subjects."}, name="strong")
    assert [it.verdict for it in tehon.grade(DRAFT, then=strong, **options).documents] == ["needs-work"]
    assert tehon.grade(DRAFT, then=strong, **options).documents == ()


def write_long(repo):
    sections = (f"## Site {s}\n\n" + f"Locker {s} opens within {s} seconds.\n\n" * 40 for s in range(40))
    repo.write("notes/long.md", "# Estate\n\n" + "".join(sections))


def test_the_parts_of_a_long_document_may_be_answered_one_at_a_time(repo):
    write_long(repo)
    command = ("grade", "notes/long.md", "--judge", "folder:plans", "--context-size", 16000)
    repo.run(*command, exits=3)
    plans = sorted(repo.root.glob("plans/*.plan.md"))
    assert len(plans) > 1
    for plan in plans:
        text = reply(plan=plan.name[:12], focus="LEVEL: 3\nFINDING minor line=1: Too many sites.")
        repo.write(str(plan).replace(".plan.", ".reply."), text)
        repo.run(*command, exits=0 if plan == plans[-1] else 3)
    assert sorted(repo.root.glob("plans/*.plan.md")) == plans


def test_a_long_document_stopped_by_the_token_cap_repeats_no_request(repo, server):
    write_long(repo)
    server.handler = lambda body: sound(body, defect("# Estate", severity="minor"))
    judge = tehon.open_judge("openai:m", base_url=server.url, context_size=16000)
    reports = (tehon.grade("notes/long.md", judge=judge, max_tokens=40_000) for _ in range(20))
    parts = next(it for it in reports if not it.errors).documents[0].grade.judgement.parts
    assert len(server.requests) == 9 * parts > 9
