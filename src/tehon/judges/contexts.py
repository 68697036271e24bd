"""The context size of an OpenAI-compatible server, and the signs that it cut a prompt."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from tehon.judges.protocol import Request, Usage

LookUp = Callable[[str], Any]

# As vLLM, OpenRouter, Groq and Mistral name it. Not llama-server's n_ctx_train, which it may not run with.
_SIZE_KEYS = ("max_model_len", "context_length", "context_window", "max_context_length")
_WORD = re.compile(r"[A-Za-z0-9]+")
_JAPANESE = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]")
_POWERS_OF_TWO = {2**power for power in range(11, 21)}


def offered(look_up: LookUp, model: str) -> int | None:
    settings = _field(look_up("/props"), "default_generation_settings")
    if size := _size(settings, "n_ctx"):
        return size
    return _size(_entry(look_up("models"), "data", "id", model), *_SIZE_KEYS) or loaded_in_ollama(
        look_up, model
    )


def is_ollama(look_up: LookUp) -> bool:
    return _field(look_up("/api/ps"), "models") is not None


def loaded_in_ollama(look_up: LookUp, model: str) -> int | None:
    return _size(_entry(look_up("/api/ps"), "models", "name", model, f"{model}:latest"), "context_length")


def was_cut(request: Request, usage: Usage, loaded: int | None) -> bool:
    """Whether the server read less than it was sent. `loaded` is the context that Ollama runs with."""
    if loaded and usage.prompt_tokens + usage.output_tokens > loaded:
        return True
    # No server has a context under 256 tokens, so a lower count is a made-up one.
    return 256 <= usage.prompt_tokens < fewest_tokens(request)


def may_fill_context(prompt_tokens: int, known: int | None) -> bool:
    """Behind a gateway the context is hidden, but a cut prompt fills it exactly."""
    return prompt_tokens == known or prompt_tokens in _POWERS_OF_TWO


def fewest_tokens(request: Request) -> int:
    """Well under what the thriftiest tokenizer needs."""
    return int(_fewest(request.shared) + _fewest(request.question))


@lru_cache(maxsize=128)  # A document's requests share most of their text.
def _fewest(text: str) -> float:
    return 0.75 * len(_WORD.findall(text)) + 0.3 * len(_JAPANESE.findall(text))


def most_tokens(request: Request) -> int:
    """About what a wasteful tokenizer needs, with the chat template."""
    return int(0.7 * len((request.shared + request.question).encode(errors="replace"))) + 100


def _field(found: Any, key: str) -> Any:
    return found.get(key) if isinstance(found, dict) else None


def _entry(found: Any, list_key: str, name_key: str, *names: str) -> Any:
    entries = _field(found, list_key)
    if not isinstance(entries, list):
        return None
    return next((entry for entry in entries if _field(entry, name_key) in names), None)


def _size(entry: Any, *keys: str) -> int | None:
    sizes = (_field(entry, key) for key in keys)
    return next((size for size in sizes if isinstance(size, int) and size > 0), None)
