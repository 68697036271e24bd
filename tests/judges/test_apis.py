"""What is particular to each API."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fake_server import Answer, Raw, Status, in_turn, schema

from tehon.errors import ContextOverflow, JudgeError
from tehon.judges import Request, Usage, open_judge
from tehon.judges.protocol import ReplyCut

REQUEST = Request("r1", "Is it clear?", "The document.", max_tokens=300)


@pytest.mark.parametrize("spec", ["openai:m", "anthropic:m"])
def test_cached_tokens_are_part_of_the_prompt(spec, server):
    server.handler = lambda body: Answer("ok", prompt_tokens=100, cached_tokens=80)
    assert open_judge(spec, base_url=server.url).ask(REQUEST).usage == Usage(1, 100, 80, 7)


@pytest.mark.parametrize(
    ("pages", "size"),
    [
        ({"/props": {"default_generation_settings": {"n_ctx": 2048}}}, 2048),
        (
            {"/v1/models": {"data": [{"id": "n", "max_model_len": 9}, {"id": "m", "max_model_len": 8000}]}},
            8000,
        ),
        ({"/api/ps": {"models": [{"name": "m:latest", "context_length": 4096}]}}, 4096),
        ({"/props": Raw(b"<html>"), "/v1/models": {"data": 3}}, None),
        ({}, None),
    ],
)
def test_openai_learns_the_context_where_it_is_offered(server, pages, size):
    server.pages = pages
    assert open_judge("openai:m", base_url=server.url).context_size() == size


@pytest.mark.parametrize("spec", ["openai:m", "ollama:m", "anthropic:m"])
def test_a_told_context_needs_no_request(spec, server):
    assert open_judge(spec, base_url=server.url, context_size=5000).context_size() == 5000
    assert server.log == []


@pytest.mark.parametrize(
    ("text", "read", "pages", "size"),
    [
        ("word " * 9000, 3000, {}, 3000),
        ("日本語の文。" * 3000, 3000, {}, 3000),
        ("word " * 4200, 4096, {}, 4096),
        ("word " * 3100, 3000, {"/api/ps": {"models": [{"name": "m", "context_length": 3000}]}}, 3000),
    ],
    ids=["far below", "far below, Japanese", "a round size", "fills Ollama's context"],
)
def test_openai_refuses_an_answer_to_a_cut_prompt(server, text, read, pages, size):
    server.pages = pages
    server.handler = lambda body: Answer("ok", prompt_tokens=read)
    with pytest.raises(ContextOverflow) as caught:
        open_judge("openai:m", base_url=server.url).ask(Request("r1", "?", text))
    assert caught.value.context_size == size


@pytest.mark.parametrize("read", [0, 4096, 4201])
def test_openai_takes_a_whole_prompt_for_whole(server, read):
    server.handler = in_turn(Answer("ok", prompt_tokens=read), Answer("longer", prompt_tokens=read + 16))
    assert open_judge("openai:m", base_url=server.url).ask(Request("r1", "?", "word " * 4000)).text == "ok"


def test_prompts_that_fit_only_singly_take_turns(server):
    together, busy = threading.Barrier(2), threading.Lock()

    def handler(body):
        if len(server.requests) <= 2:
            together.wait(10)
            return Status(500, "Context size has been exceeded.")
        if not busy.acquire(blocking=False):
            return Status(400, "two at once")
        server.closed.wait(0.1)
        busy.release()
        return "ok"

    server.handler = handler
    judge = open_judge("openai:m", base_url=server.url)
    with ThreadPoolExecutor() as pool:
        assert [reply.text for reply in pool.map(judge.ask, [REQUEST] * 2)] == ["ok", "ok"]


def test_openai_drops_the_parameters_that_a_model_refuses(server):
    def handler(body):
        if "max_tokens" in body:
            return Status(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return Status(400, "'temperature' does not support 0") if "temperature" in body else "ok"

    server.handler = handler
    judge = open_judge("openai:m", base_url=server.url)
    assert [judge.ask(REQUEST).text, judge.ask(REQUEST).text] == ["ok", "ok"]
    assert len(server.requests) == 4


def test_openai_makes_room_once_a_model_turns_out_to_think(server):
    server.handler = in_turn(Answer("", cut=True, thinking="hm", prompt_tokens=96), "<think>hm</think>\nok")
    judge = open_judge("openai:m", base_url=server.url, context_size=4096)
    reply = judge.ask(REQUEST)
    assert (reply.text, reply.usage.requests) == ("ok", 2)
    judge.ask(REQUEST)
    first, second, third = server.requests
    assert (first["max_tokens"], second["max_tokens"]) == (300, 4000)
    assert 300 < third["max_tokens"] < 4096
    assert (first["temperature"], third.get("temperature")) == (0, None)


@pytest.mark.parametrize(
    ("spec", "reply"),
    [
        ("openai:m", {"choices": [{"message": {"refusal": "No."}}]}),
        ("anthropic:m", {"content": [], "stop_reason": "refusal"}),
    ],
)
def test_a_model_that_declines(server, spec, reply):
    server.handler = lambda body: reply
    with pytest.raises(JudgeError, match="declined"):
        open_judge(spec, base_url=server.url).ask(REQUEST)


@pytest.mark.parametrize(
    ("trained", "parameters", "told", "size"),
    [
        (8192, "", None, 8192),
        (131072, "", None, 16384),
        (131072, "num_ctx  40000", None, 40000),
        (8192, "", 999, 999),
    ],
)
def test_ollama_runs_with_the_context_it_reports(server, trained, parameters, told, size):
    server.pages["/api/show"]["model_info"]["fake.context_length"] = trained
    server.pages["/api/show"]["parameters"] = parameters
    judge = open_judge("ollama:m", base_url=server.url, context_size=told)
    judge.ask(REQUEST)
    [body] = server.requests
    assert judge.context_size() == size
    assert body["options"] == {"num_ctx": size, "num_predict": 300, "temperature": 0}
    assert (body["truncate"], body["shift"]) == (False, False)


def test_ollama_leaves_room_for_thinking(server):
    server.pages["/api/show"]["capabilities"].append("thinking")
    server.handler = lambda body: Answer("", cut=True, output_tokens=4000)
    with pytest.raises(ReplyCut, match="4096-token context"):
        open_judge("ollama:m", base_url=server.url, context_size=4096).ask(REQUEST)
    assert server.requests[0]["options"] == {"num_ctx": 4096, "num_predict": 16300}


@pytest.mark.parametrize("form", ["127.0.0.1:{}", ":{}", "http://127.0.0.1:{}/"])
def test_ollama_host_is_honoured(server, monkeypatch, form):
    monkeypatch.setenv("OLLAMA_HOST", form.format(server.origin.rpartition(":")[2]))
    assert open_judge("ollama:m").identity == open_judge("ollama:m", base_url=server.url).identity


def test_anthropic_caches_the_shared_text_and_keeps_to_the_models_limits(server):
    server.pages["/v1/models/*"] = {"max_input_tokens": 200000, "max_tokens": 8192}
    bounded = {"type": "object", "properties": {"why": {"type": "string", "maxLength": 80}}}
    judge = open_judge("anthropic:m", base_url=server.url)
    judge.ask(Request("r1", "?", "The document.", bounded))
    [body] = server.requests
    assert body["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert '"maxLength"' not in json.dumps(schema(body))
    assert (judge.context_size(), body["max_tokens"]) == (200000, 8192)


def test_anthropic_works_through_a_gateway_that_lists_no_models(server):
    server.pages = {}
    judge = open_judge("anthropic:m", base_url=server.url)
    assert (judge.context_size(), judge.ask(Request("r1", "?", max_tokens=30000)).text) == (None, "ok")
