"""`--together`: all viewpoints in one request, believed and asked again one by one."""

import json

import pytest
from fake_server import Answer, Hang, Status, question, schema, shared
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import validate
from repository import DRAFT, GOOD, RUNBOOK, VIEWPOINTS, defect, judged_findings, sound, via, viewpoint_of

from tehon.judges import anthropic, openai

VAGUE = defect("soon enough", "Give a time.", type="defect", contradicts="")


def names_in(body):
    return [line[3:] for line in question(body).split("\n") if line.startswith("## ")]


def lengthen(repo):
    steps = "".join(
        f"\n## Step {n}\n\n{f'Check locker {n} and write down its state. ' * 40}\n" for n in range(30)
    )
    repo.write(DRAFT, repo.read(DRAFT) + steps)


def answering(**special):
    """Finds one defect of verifiability. `special` replaces viewpoints in a joint answer."""

    def handler(body):
        def answer(name):
            return json.loads(sound(body, *[VAGUE] * (name == "verifiability")))

        if not names_in(body):
            return json.dumps(answer(viewpoint_of(body)))
        return json.dumps({name: answer(name) for name in names_in(body)} | special)

    return handler


@pytest.mark.parametrize("back_end", ["openai", "ollama", "anthropic"])
def test_one_request_gives_the_grade_that_nine_do(repo, server, back_end):
    server.handler = answering()
    arguments = (DRAFT, "--reference", GOOD, *via(server, back_end))
    together = repo.graded(*arguments, "--together")
    (body,) = server.requests
    assert names_in(body) == schema(body)["required"] == VIEWPOINTS
    validate(json.loads(server.handler(body)), schema(body))
    assert "cache_control" not in json.dumps(body)
    assert repo.json("grade", *arguments, "--together")["usage"]["requests"] == 0

    apart = repo.graded(*arguments, "--fresh")
    assert len(server.requests) == 1 + len(VIEWPOINTS)
    assert (together["score"], together["findings"]) == (91, apart["findings"])


@pytest.mark.parametrize(("module", "address"), [(openai, "url"), (anthropic, "origin")])
def test_it_is_the_default_at_the_makers_own_services(repo, server, monkeypatch, config, module, address):
    back_end = module.__name__.rpartition(".")[2]
    monkeypatch.setattr(module, "HOSTED", getattr(server, address))
    monkeypatch.setenv(f"{back_end.upper()}_API_KEY", "key")
    server.handler = answering()
    assert repo.json("grade", DRAFT, *via(server, back_end))["usage"]["requests"] == 1
    # Asked otherwise it is another judge, so the stored grade is not its own.
    config.write_text(f'[judges.mine]\njudge = "{back_end}:m"\nbase_url = "{server.url}"\ntogether = false\n')
    assert repo.json("grade", DRAFT, "--judge", "mine")["usage"]["requests"] == len(VIEWPOINTS)


@pytest.mark.parametrize(
    "bad",
    [
        None,
        "fine",
        {"findings": []},
        {"evidence": "made up", "findings": []},
        {"evidence": "96 hours", "findings": [defect("words that are not there")]},
    ],
)
def test_only_an_answer_that_does_not_hold_is_asked_again(repo, server, bad):
    server.handler = answering(focus=bad)
    document = repo.graded(DRAFT, *via(server), "--together")
    assert [viewpoint_of(body) for body in server.requests[1:]] == ["focus"]
    assert (document["score"], [it["quote"] for it in judged_findings(document)]) == (91, ["soon enough"])


@pytest.mark.parametrize(
    "failure",
    ["All fine.", "{}", "[1]", Answer('{"focus": {', cut=True), Status(400, "max_tokens is too large")],
)
def test_a_failed_joint_request_loses_no_run(repo, server, failure):
    server.handler = lambda body: failure if names_in(body) else answering()(body)
    report = repo.json("grade", DRAFT, *via(server), "--together")
    assert report["documents"][0]["score"] == 91
    assert [viewpoint_of(body) for body in server.requests[1:]] == VIEWPOINTS
    (warning,) = report["warnings"]
    assert warning.startswith(DRAFT) and "--apart" in warning


PIECES = (
    st.none()
    | st.sampled_from(["{", "}", "[]", "null,", "```", "<think>", '"focus": 4,'])
    | st.text(max_size=9)
)


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(0, 45), PIECES), max_size=3))
def test_a_mangled_joint_reply_ends_in_a_complete_grade_with_real_quotes(repo, server, edits):
    def handler(body):
        lines = json.dumps(json.loads(answering()(body)), indent=1).split("\n")
        for place, piece in edits if names_in(body) else ():
            lines[place : place + (piece is None)] = [] if piece is None else [piece]
        return "\n".join(lines)

    server.handler = handler
    document = repo.graded(DRAFT, *via(server), "--together", "--fresh")
    assert (document["score"], [it["quote"] for it in judged_findings(document)]) == (91, ["soon enough"])


def test_a_cut_joint_answer_is_counted_and_not_asked_for_again(repo, server):
    cut = Answer("{", cut=True, output_tokens=12_000)
    server.handler = lambda body: cut if names_in(body) else answering()(body)
    arguments = ("grade", DRAFT, *via(server), "--together", "--max-tokens", 20_000)
    usage = repo.json(*arguments, exits=3)["usage"]
    assert usage["output_tokens"] > 12_000
    assert usage["requests"] == len(server.requests) < 1 + len(VIEWPOINTS)
    server.handler = answering()
    assert repo.graded(*arguments[1:])["score"] == 91


def test_a_resumed_long_document_does_not_repeat_a_joint_request_that_failed(repo, server):
    lengthen(repo)
    server.handler = lambda body: Answer("{", cut=True) if names_in(body) else sound(body)
    arguments = ("grade", DRAFT, *via(server), "--together", "--context-size", 12_000)
    repo.run(*arguments, "--max-tokens", 25_000, exits=3)
    repo.run(*arguments)
    assert len({json.dumps(body) for body in server.requests}) == len(server.requests)


def test_a_judge_that_was_out_of_order_is_asked_jointly_again(repo, server):
    server.handler = lambda body: "Warming up."
    repo.run("grade", DRAFT, *via(server), "--together", exits=3)
    server.handler = answering()
    assert repo.json("grade", DRAFT, *via(server), "--together")["usage"]["requests"] == 1


def test_joint_requests_that_time_out_do_not_stop_the_run(repo, server):
    server.handler = lambda body: Hang() if names_in(body) else sound(body)
    report = repo.json("grade", "adr", "--limit", 4, "--jobs", 4, *via(server), "--together", "--timeout", 2)
    assert [it["score"] is not None for it in report["documents"]] == [True] * 4


def test_a_context_too_small_for_it_is_asked_apart(repo, server):
    server.handler = sound
    arguments = ("runbooks/drain-notification-backlog.md", "--reference", RUNBOOK, "--context-size", 4096)
    assert repo.graded(*arguments, *via(server), "--together")["score"] == 100
    assert not any(map(names_in, server.requests))


def test_a_run_that_stops_keeps_the_joint_answers(repo, server):
    server.handler = lambda body: answering(conformance=None)(body) if names_in(body) else Status(401)
    assert repo.graded(DRAFT, *via(server), "--together", exits=3)["score"] is None
    server.handler = answering()
    server.requests.clear()
    assert repo.graded(DRAFT, *via(server), "--together")["score"] == 91
    assert [viewpoint_of(body) for body in server.requests] == ["conformance"]


def test_a_long_document_takes_a_request_a_part_and_the_dry_run_says_so(repo, server):
    lengthen(repo)
    server.handler = answering(verifiability={"evidence": "Check locker", "findings": []})
    arguments = ("grade", DRAFT, *via(server), "--together", "--context-size", 12_000)
    estimate = repo.json(*arguments, "--dry-run")["estimate"]["requests"]
    assert repo.json(*arguments)["documents"][0]["score"] is not None
    assert 1 < estimate == len(server.requests) == len({shared(body) for body in server.requests})
