"""Against a real Ollama with the model `smollm2`, as `.ci/ollama` starts it."""

import os

import pytest

from tehon.errors import ContextOverflow, JudgeUnavailable
from tehon.judges import Request, open_judge
from tehon.judges.checkup import check
from tehon.judges.protocol import ReplyCut

URL = os.environ.get("TEHON_TEST_OLLAMA", "").rstrip("/")
pytestmark = pytest.mark.skipif(
    not URL, reason="needs Ollama: run .ci/ollama and set TEHON_TEST_OLLAMA to its URL"
)

both_apis = pytest.mark.parametrize("back_end", ["ollama", "openai"])


def live(back_end, model="smollm2", **options):
    return open_judge(f"{back_end}:{model}", base_url=f"{URL}/v1", **options)


@both_apis
def test_the_schema_is_kept(back_end):
    found = check(live(back_end))
    assert found.kept_format
    assert found.usage.prompt_tokens > 40
    assert found.context_size in (4096, 8192)  # Ollama's default for /v1 depends on the machine


@both_apis
def test_a_cut_answer(back_end):
    with pytest.raises(ReplyCut, match="3-token limit"):
        live(back_end).ask(Request("cut", "Write a long story about a lighthouse.", max_tokens=3))


@both_apis
def test_an_unknown_model(back_end):
    with pytest.raises(JudgeUnavailable, match="not found"):
        live(back_end, "absent").ask(Request("r1", "Hello"))


@pytest.fixture(scope="module")
def small():
    """The same model with a 256-token context, which is quick to overflow."""
    import ollama

    name = f"smollm2-small-{os.getpid()}"
    with ollama.Client(URL) as client:
        client.create(name, from_="smollm2", parameters={"num_ctx": 256})
        yield name
        client.delete(name)


@both_apis
def test_a_prompt_that_is_too_long_is_never_answered(back_end, small):
    # Few characters and many tokens: only the server's own counts give it away.
    request = Request("long", "Is it clear?", "手順を確認する。" * 30, max_tokens=5)
    with pytest.raises(ContextOverflow) as caught:
        live(back_end, small).ask(request)
    assert caught.value.context_size == 256


def test_an_answer_does_not_push_the_prompt_out_of_the_context(small):
    story = Request(
        "full", "Write a very long story about a lighthouse.", "Be thorough. " * 60, max_tokens=900
    )
    with pytest.raises(ReplyCut, match="256-token context"):
        live("ollama", small).ask(story)
