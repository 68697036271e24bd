"""A loopback server that speaks the OpenAI, Ollama and Anthropic chat APIs, for faults and plumbing.

with FakeServer(lambda body: '{"level": 4}') as server:
    judge = open_judge("openai:m", base_url=server.url)  # or ollama:m, anthropic:m
    ...
    assert len(server.requests) == 1

The handler gets each chat request's JSON body, and returns the reply's text, an `Answer` or a fault:
`Status`, `Raw`, `Hang`, `Drop` or `Endless`. `in_turn(a, b, c)` makes a handler from a script.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    text: str
    cut: bool = False  # it ran into the token limit
    prompt_tokens: int | None = None  # by default, one for every four bytes
    cached_tokens: int = 0
    output_tokens: int = 7
    thinking: str | None = None


@dataclass
class Status:
    code: int
    message: str = "refused"
    headers: dict = field(default_factory=dict)
    details: dict = field(default_factory=dict)  # more keys for the error object


@dataclass
class Raw:
    """A 200 with exactly this body."""

    body: bytes


class Hang:
    """No answer until the server is closed."""


class Drop:
    """The connection closes with no answer."""


@dataclass
class Endless:
    chunk: bytes = b"x" * 65536
    pause: float = 0


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict | None


def in_turn(*outcomes):
    """A handler that gives each outcome once, and the last from then on."""
    waiting = list(outcomes[:-1])
    return lambda body: waiting.pop(0) if waiting else outcomes[-1]


def question(body):
    return body["messages"][-1]["content"]


def shared(body):
    blocks = [block["text"] for block in body.get("system", [])]
    return "".join(blocks + [message["content"] for message in body["messages"][:-1]])


def schema(body):
    return (
        body.get("format")
        or body.get("response_format", {}).get("json_schema", {}).get("schema")
        or body.get("output_config", {}).get("format", {}).get("schema")
    )


class FakeServer:
    """`requests` has the chat requests' bodies, `log` every request. `pages` maps other paths to JSON."""

    def __init__(self, handler=lambda body: "ok", *, context_size=32768):
        self.handler = handler
        self.requests = []
        self.log = []
        info = {"general.architecture": "fake", "fake.context_length": context_size}
        self.pages = {
            "/props": {"default_generation_settings": {"n_ctx": context_size}},
            "/api/show": {"model_info": info, "capabilities": ["completion"]},
            "/v1/models/*": {"max_input_tokens": context_size, "max_tokens": 64000},
        }
        self.closed = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Exchange)
        self._http.fake = self
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.origin}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closed.set()
        self._http.shutdown()
        self._http.server_close()


def _openai(answer, prompt_tokens):
    message = {"role": "assistant", "content": answer.text, "reasoning_content": answer.thinking}
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if answer.cut else "stop"}],
        "usage": {
            "prompt_tokens": prompt_tokens,
            "completion_tokens": answer.output_tokens,
            "prompt_tokens_details": {"cached_tokens": answer.cached_tokens},
        },
    }


def _ollama(answer, prompt_tokens):
    return {
        "message": {"role": "assistant", "content": answer.text, "thinking": answer.thinking},
        "done": True,
        "done_reason": "length" if answer.cut else "stop",
        "prompt_eval_count": prompt_tokens,
        "eval_count": answer.output_tokens,
    }


def _anthropic(answer, prompt_tokens):
    thoughts = [{"type": "thinking", "thinking": answer.thinking}] if answer.thinking else []
    return {
        "content": [*thoughts, {"type": "text", "text": answer.text}],
        "stop_reason": "max_tokens" if answer.cut else "end_turn",
        "usage": {
            "input_tokens": prompt_tokens - answer.cached_tokens,
            "cache_read_input_tokens": answer.cached_tokens,
            "output_tokens": answer.output_tokens,
        },
    }


_CHATS = {"/v1/chat/completions": _openai, "/api/chat": _ollama, "/v1/messages": _anthropic}


class _Exchange(BaseHTTPRequestHandler):
    def do_POST(self):
        fake, path = self.server.fake, self.path.partition("?")[0]
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        fake.log.append(Seen(self.path, {name.lower(): value for name, value in self.headers.items()}, body))
        if path in _CHATS:
            fake.requests.append(body)
            outcome = fake.handler(body)
        else:
            outcome = fake.pages.get(path) or fake.pages.get(path.rpartition("/")[0] + "/*") or Status(404)
        with suppress(ConnectionError):
            self._play(Answer(outcome) if isinstance(outcome, str) else outcome, path, body)

    do_GET = do_POST

    def _play(self, outcome, path, body):
        closed = self.server.fake.closed
        match outcome:
            case Answer(prompt_tokens=tokens):
                estimate = len((shared(body) + question(body)).encode()) // 4 | 1
                self._reply(200, _CHATS[path](outcome, estimate if tokens is None else tokens))
            case Status(code, message, headers, details):
                error = message if path.startswith("/api/") else {"message": message, **details}
                self._reply(code, {"error": error}, headers)
            case Raw(data):
                self._reply(200, data)
            case dict():
                self._reply(200, outcome)
            case Hang():
                closed.wait()
            case Endless(chunk, pause):
                self.send_response(200)
                self.end_headers()
                while not closed.wait(pause):
                    self.wfile.write(chunk)
            case Drop():
                pass
            case _:
                raise TypeError(f"The handler returned {outcome!r}")

    def _reply(self, code, content, headers=None):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(code)
        headers = {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
