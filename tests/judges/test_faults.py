"""What every API back end does with a server that misbehaves."""

import socket
import traceback

import pytest
from fake_server import (
    Answer,
    Drop,
    Endless,
    FakeServer,
    Hang,
    Raw,
    Status,
    in_turn,
    question,
    schema,
    shared,
)

from tehon.errors import ContextOverflow, JudgeError, JudgeUnavailable
from tehon.judges import Request, open_judge, wire
from tehon.judges.protocol import ReplyCut

KEY = "made-up-0123456789abcdef"
SCHEMA = {
    "type": "object",
    "properties": {
        "quotes": {"type": "array", "maxItems": 3, "items": {"$ref": "#/$defs/line"}},
        "pattern": {"type": "string", "maxLength": 80},
    },
    "required": ["quotes", "pattern"],
    "additionalProperties": False,
    "$defs": {"line": {"type": "string", "enum": ["必須。", 'say "no"']}},
}
REQUEST = Request("r1", "Is it clear?", "# 手順書", SCHEMA, max_tokens=300)


@pytest.fixture(params=["openai", "ollama", "anthropic"])
def spec(request, monkeypatch):
    monkeypatch.setenv(f"{request.param.upper()}_API_KEY", KEY)
    return f"{request.param}:m"


@pytest.fixture
def judge(spec, server):
    return open_judge(spec, base_url=server.url)


def failure(judge):
    with pytest.raises(JudgeError) as caught:
        judge.ask(REQUEST)
    assert str(caught.value).isprintable()
    assert judge.name in str(caught.value)
    return caught.value


def test_a_question_follows_the_shared_text_and_is_counted(judge, server):
    server.handler = lambda body: Answer("はい", prompt_tokens=30, thinking="hm")
    assert server.log == []
    reply = judge.ask(REQUEST)
    assert (reply.text, reply.usage.prompt_tokens, reply.usage.output_tokens) == ("はい", 30, 7)
    [body] = server.requests
    assert (shared(body), question(body)) == ("# 手順書", "Is it clear?")
    assert schema(body)["$defs"]["line"]["enum"] == SCHEMA["$defs"]["line"]["enum"]
    assert KEY in str(server.log[-1].headers)


def test_free_text_has_no_schema_and_no_empty_message(judge, server):
    judge.ask(Request("r1", "The plan"))
    [body] = server.requests
    assert (schema(body), len(body["messages"]), body.get("system")) == (None, 1, None)


def test_a_refused_schema_is_loosened_once_for_the_document(judge, server):
    server.handler = lambda body: Status(400, "Invalid schema") if "$defs" in schema(body) else "ok"
    assert [judge.ask(REQUEST).text, judge.ask(REQUEST).text] == ["ok", "ok"]
    assert len(server.requests) == 3
    assert schema(server.requests[-1])["properties"] == {
        "quotes": {"type": "array", "items": {"type": "string"}},
        "pattern": {"type": "string"},
    }


def test_a_server_without_schemas_still_answers(judge, server):
    server.handler = lambda body: Status(400, "response_format is unavailable") if schema(body) else "ok"
    assert judge.ask(REQUEST).text == "ok"


def test_a_cut_answer_names_the_limit(judge, server):
    limit = 16300 if judge.name.startswith("anthropic") else 300
    server.handler = lambda body: Answer('{"quo', cut=True, output_tokens=limit)
    error = failure(judge)
    assert type(error) is ReplyCut
    assert f"{limit}-token limit" in str(error)
    assert len(server.requests) == 1


@pytest.mark.parametrize("fault", [Status(429, headers={"Retry-After": 1}), Status(503), Status(529), Drop()])
def test_a_passing_fault_is_retried(judge, server, fault, monkeypatch):
    waits = []
    monkeypatch.setattr("tenacity.nap.time.sleep", waits.append)
    server.handler = in_turn(fault, "ok")
    assert judge.ask(REQUEST).text == "ok"
    assert waits == [getattr(fault, "headers", {}).get("Retry-After", 0)]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (Status(429, headers={"Retry-After": 86400}), "86400"),
        (Status(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "asks to wait"),
        (Status(429, "insufficient_quota"), "no credit"),
        (Status(401), "API key"),
        (Status(404, "model 'm' not found"), "not found"),
        (Status(307, headers={"Location": "/elsewhere"}), "redirects"),
    ],
)
def test_a_lasting_fault_stops_the_run_at_once(judge, server, fault, words):
    server.handler = lambda body: fault
    error = failure(judge)
    assert type(error) is JudgeUnavailable
    assert words in str(error)
    assert len(server.requests) == 1
    assert "/elsewhere" not in [seen.path for seen in server.log]


@pytest.mark.parametrize(("code", "kind"), [(429, JudgeUnavailable), (500, JudgeError)])
def test_retries_end(judge, server, code, kind):
    server.handler = lambda body: Status(code)
    assert type(failure(judge)) is kind
    assert len(server.requests) == 5


def test_a_server_that_is_down(spec):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        judge = open_judge(spec, base_url=address)
        error = failure(judge)
        with pytest.raises(JudgeUnavailable):
            judge.context_size()
    assert type(error) is JudgeUnavailable
    assert address in str(error)


def test_a_silent_server_is_not_asked_twice_and_is_given_up_on(spec, server):
    server.handler = lambda body: Hang()
    judge = open_judge(spec, base_url=server.url, timeout=0.4)
    errors = [failure(judge) for _ in range(3)]
    assert [type(error) for error in errors] == [JudgeError, JudgeError, JudgeUnavailable]
    assert f"{server.origin} timed out after 0.4 s" in str(errors[0])
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "body",
    [b"", b"<html>\x1b[2J\nLog in</html>", b"{}", b"[]", b"null", b'{"choices": []}', b"\xff", b"[" * 9999],
)
def test_a_200_that_is_no_reply(judge, server, body):
    server.handler = lambda _: Raw(body)
    assert type(failure(judge)) is JudgeError


@pytest.mark.parametrize("fault", [Endless(), Endless(b"x", pause=0.01)])
def test_an_endless_reply_is_cut_off(judge, server, fault, monkeypatch):
    if fault.pause:
        monkeypatch.setattr(wire, "BODY_SECONDS", 0.1)
    server.handler = lambda body: fault
    assert "did not end" in str(failure(judge))
    assert len(server.requests) == 1


def test_endless_blanks_do_not_put_off_the_timeout(spec, server):
    server.handler = lambda body: Endless(b" ", pause=0.01)
    assert "timed out" in str(failure(open_judge(spec, base_url=server.url, timeout=0.4)))


@pytest.mark.parametrize(
    ("spec", "fault", "size"),
    [
        (
            "openai:m",
            Status(400, "too big", details={"type": "exceed_context_size_error", "n_ctx": 2048}),
            2048,
        ),
        ("openai:m", Status(400, "This model's maximum context length is 128000 tokens."), 128000),
        ("openai:m", Status(500, "Context size has been exceeded."), None),
        ("anthropic:m", Status(400, "prompt is too long: 200251 tokens > 200000 maximum"), 200000),
        ("ollama:m", Status(400, "the input length exceeds the context length"), 16384),
        ("ollama:m", Answer("ok", prompt_tokens=16384), 16384),
    ],
)
def test_a_prompt_that_is_too_long(judge, server, fault, size):
    server.handler = lambda body: fault
    error = failure(judge)
    assert (type(error), error.context_size) == (ContextOverflow, size)


def test_an_echoed_key_is_hidden(judge, server):
    server.handler = in_turn(f"I saw {KEY}", Status(401, f"{'.' * 290}{KEY}"), Raw(KEY.encode()))
    assert judge.ask(REQUEST).text == "I saw ***"
    for _ in range(2):
        assert KEY[:7] not in "".join(traceback.format_exception(failure(judge)))


def test_credentials_in_the_url_are_sent_but_never_shown(spec, server):
    server.handler = lambda body: Status(
        401, f"{server.log[-1].path} {server.log[-1].headers['authorization']}"
    )
    judge = open_judge(spec, base_url=server.url.replace("//", "//ann:hunter2@") + "?code=opensesame")
    message = str(failure(judge))
    assert server.log[-1].headers["authorization"] == "Basic YW5uOmh1bnRlcjI="
    assert server.log[-1].path.endswith("?code=opensesame")
    assert not any(secret in message for secret in ("hunter2", "opensesame", "YW5uOmh1bnRlcjI"))
    assert judge.identity == open_judge(spec, base_url=server.url).identity


def test_a_local_server_is_not_reached_through_a_proxy(judge, monkeypatch):
    with FakeServer() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.origin)
        assert judge.ask(REQUEST).text == "ok"
        assert proxy.log == []
