"""`tehon grade --judge` with a structured judge: what is sent, what is believed, what is kept."""

import pytest
from fake_server import Answer, FakeServer, Raw, Status, question, schema, shared
from repository import DRAFT, GAPS, GOOD, VIEWPOINTS, defect, judged_findings, sound, via, viewpoint_of


@pytest.mark.parametrize("back_end", ["openai", "ollama", "anthropic"])
def test_one_viewpoint_a_request_with_the_shared_text_first(repo, server, back_end, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "secret-key-value")
    vague = defect("soon enough", "Give a time.")
    server.handler = lambda body: sound(body, *[vague] * (viewpoint_of(body) == "verifiability"))
    document = repo.graded(DRAFT, "--reference", GOOD, *via(server, back_end))
    assert (document["verdict"], document["score"], document["reference"]) == ("needs-work", 91, "adr-0003")
    assert [(it["line"], it["quote"]) for it in judged_findings(document)] == [
        (repo.line("soon enough"), "soon enough")
    ]
    assert [viewpoint_of(body) for body in server.requests] == VIEWPOINTS
    assert len({shared(body) + str(schema(body)) for body in server.requests}) == 1
    assert "soon enough" not in question(server.requests[0])
    assert repo.records()[0]["judgement"]["conditions"]["judge"] == f"{back_end}:m"
    assert not any(b"secret-key-value" in it.read_bytes() for it in repo.root.rglob("*") if it.is_file())


def test_the_judge_is_told_what_the_rules_found(repo, server):
    server.handler = sound
    repo.run("grade", GAPS, *via(server))
    assert 'No "Consequences" section' in shared(server.requests[0])


@pytest.mark.parametrize(
    "text", ["{}", "All fine.", '{"evidence": "", "findings": []}', '{"evidence": "made up", "findings": []}']
)
def test_a_useless_answer_is_no_score_and_is_not_cached(repo, server, text):
    server.handler = lambda body: text
    document = repo.graded(DRAFT, *via(server), exits=3)
    assert (document["verdict"], document["score"], repo.records()) == ("unjudged", None, [])
    server.handler = sound
    assert repo.graded(DRAFT, *via(server))["score"] == 100


def test_only_the_failed_viewpoint_is_asked_again_and_among_real_lines(repo, server):
    def handler(body):
        if viewpoint_of(body) != "consistency":
            return sound(body)
        lines = schema(body).get("$defs", {}).get("line", {}).get("enum")
        return sound(body, defect(lines[-1] if lines else "words that are not there"))

    server.handler = handler
    document = repo.graded(DRAFT, *via(server))
    assert [viewpoint_of(body) for body in server.requests] == [*VIEWPOINTS, "consistency"]
    assert (document["dropped"], len(judged_findings(document)), document["verdict"]) == (1, 1, "needs-work")


def test_a_contradiction_needs_both_passages_and_a_rerun_asks_only_for_it(repo, server):
    def contradicted_by(other):
        finding = defect("96 hours", type="contradiction", contradicts=other)
        return lambda body: sound(body, *[finding] * (viewpoint_of(body) == "consistency"))

    server.handler = contradicted_by("")
    document = repo.graded(DRAFT, *via(server), exits=3)
    assert (document["score"], document["levels"]["consistency"], document["levels"]["focus"]) == (
        None,
        None,
        4,
    )
    server.handler, before = contradicted_by("72 hours"), len(server.requests)
    assert judged_findings(repo.graded(DRAFT, *via(server)))[0]["against"] == "72 hours"
    assert len(server.requests) == before + 1


def test_a_cut_answer_names_the_limit_and_is_not_repaired(repo, server):
    server.handler = lambda body: Answer(sound(body), cut=True)
    report = repo.json("grade", DRAFT, *via(server), exits=3)
    assert "limit" in report["errors"][0]["message"]
    assert report["documents"][0]["score"] is None
    assert not list(repo.root.glob(".tehon/cache/replies/*"))


def test_a_server_that_is_down_is_one_line_and_the_rules_still_report(repo):
    with FakeServer() as gone:
        arguments = via(gone)
    result = repo.run("grade", *arguments, exits=3)
    assert result.stderr.count("\n") == 1
    assert gone.origin.removeprefix("http://") in result.stderr
    assert f"{GAPS}:29" in result.stdout


def test_a_spent_quota_stops_at_once_and_keeps_finished_work(repo, server):
    quota = Status(429, headers={"Retry-After": "86400"})
    server.handler = lambda body: sound(body) if len(server.requests) <= 13 else quota
    repo.run("grade", "adr", *via(server), exits=3)
    assert len(server.requests) == 14
    assert [record["score"] for record in repo.records()] == [100, None]
    server.handler = sound
    repo.run("grade", "adr", *via(server))
    assert len(server.requests) == 1 + 10 * 9


def long_document(repo, language):
    line = {
        "en": "Locker {n} at site {s} opens within {n} seconds.",
        "ja": "拠点{s}のロッカー{n}は{n}秒で開く。",
    }[language]
    sections = (f"## Site {s}\n\n" + "\n\n".join(line.format(n=n, s=s) for n in range(25)) for s in range(24))
    repo.write(
        "notes/long.md",
        "# Estate\n\n" + "\n\n".join(sections) + "\n\n" + "".join(f"w{n} " for n in range(3000)),
    )
    return [it for it in repo.read("notes/long.md").split("\n")[:-1] if it]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_long_target_is_judged_whole_in_parts_with_its_outline_in_view(repo, server, language):
    lines = long_document(repo, language)
    last = defect(lines[-1])
    server.handler = lambda body: sound(
        body, *[last] * (lines[-1] in shared(body) and "focus" in question(body))
    )
    document = repo.graded("notes/long.md", *via(server), "--context-size", 8192)
    texts = {shared(body) for body in server.requests}
    assert document["parts"] == len(texts) > 2
    assert all("## Site 0" in text and "## Site 23" in text for text in texts)
    assert all(any(line in text for text in texts) for line in lines)
    assert any("w2999" in text for text in texts)
    assert (document["score"], judged_findings(document)[0]["quote"]) == (95, lines[-1])


def test_a_prompt_that_the_server_cut_is_never_graded(repo, server):
    long_document(repo, "en")
    server.pages.clear()

    def handler(body):
        tokens = len(shared(body) + question(body)) // 3
        cut = Answer(sound(body, defect("# Estate", "From a cut prompt.")), prompt_tokens=300)
        return cut if tokens > 4096 else Answer(sound(body), prompt_tokens=tokens)

    server.handler = handler
    document = repo.graded("notes/long.md", *via(server))
    assert (document["score"], judged_findings(document)) == (100, [])
    assert document["parts"] > 1


def test_the_reference_is_whole_where_it_fits_a_quarter_and_else_a_digest(repo, server):
    server.handler = sound

    def view(*arguments):
        document = repo.graded(DRAFT, "--reference", GOOD, "--fresh", *via(server), *arguments)
        return document["conditions"]["reference_view"], shared(server.requests[-1])

    lines = [line for line in repo.read(GOOD).split("\n") if line.endswith(".")]
    shown, text = view()
    assert shown == "full"
    assert all(line in text for line in lines)
    shown, text = view("--context-size", 4096)
    assert shown == "digest"
    assert not all(line in text for line in lines)
    assert "Options considered: " in text
    assert "Consequences 7/7" in text
    assert view("--reference-view", "digest")[0] == "digest"
    assert view("--reference-view", "full", "--context-size", 4096)[0] == "full"


def test_a_context_with_no_room_is_an_error_and_not_a_cut(repo, server):
    report = repo.json("grade", DRAFT, *via(server), "--context-size", 1000, exits=3)
    assert "no room" in report["errors"][0]["message"]
    assert server.requests == []


def test_a_dry_run_estimates_and_sends_nothing(repo, server):
    server.handler = sound
    estimate = repo.json("grade", "adr", "--dry-run", *via(server))["estimate"]
    assert (server.requests, repo.records()) == ([], [])
    usage = repo.json("grade", "adr", *via(server))["usage"]
    assert estimate["requests"] == usage["requests"] == 90
    assert usage["prompt_tokens"] < estimate["prompt_tokens"] < 2 * usage["prompt_tokens"]
    assert repo.json("grade", "adr", "--dry-run", *via(server))["estimate"]["requests"] == 0


def test_the_token_cap_stops_the_run_and_the_next_goes_on(repo, server):
    server.handler = sound
    report = repo.json("grade", "adr", "--max-tokens", 30_000, *via(server), exits=3)
    assert 20_000 < report["usage"]["prompt_tokens"] + report["usage"]["output_tokens"] <= 30_000
    assert "Tokens: " in repo.run("grade", "adr", *via(server)).stdout
    assert len(server.requests) == 90


def test_doctor(repo, server):
    server.handler = lambda body: '{"quote": "Restart the server.", "level": 4}'
    assert "32768 tokens" in repo.run("doctor", *via(server)).stdout
    server.handler = lambda body: Status(401)
    repo.run("doctor", *via(server), exits=3)


def test_a_judge_that_keeps_to_the_schema_always_ends_with_a_complete_grade(repo, server):
    def handler(body):
        line = schema(body).get("$defs", {}).get("line", {}).get("enum", ["invented"])[-1]
        fields = schema(body)["properties"]["findings"]["items"]["properties"]
        with_itself = {"type": "contradiction", "contradicts": line} if "type" in fields else {}
        return sound(body, defect(line, **with_itself))

    server.handler = handler
    document = repo.graded(DRAFT, *via(server))
    assert (document["score"], document["dropped"]) == (50, 10)


def test_a_second_judge_on_the_same_back_end_uses_the_same_server(repo, server):
    server.handler = sound
    assert repo.graded(DRAFT, *via(server), "--then", "openai:large")["judge"] == "openai:large"
    assert [body["model"] for body in server.requests] == ["m"] * 9 + ["large"] * 9


def test_an_answer_that_ollama_broke_off_is_asked_for_again(repo, server):
    broken_off = Raw(
        b'{"message": {"role": "assistant", "content": "{\\"evidence\\": \\"0000"}, "done": false}'
    )
    faults = {"focus": broken_off, "structure": Status(500, "prediction aborted, token repeat limit reached")}

    def handler(body):
        last_try = schema(body)["properties"]["findings"]["maxItems"] == 1
        return sound(body) if last_try else faults.get(viewpoint_of(body), sound(body))

    server.handler = handler
    assert repo.graded(DRAFT, *via(server, "ollama"))["score"] == 100
