"""Whole grades from a real model, which is a worst case for the format and no judge at all."""

import os

import pytest
from repository import GOOD, RUNBOOK, judged_findings

URL = os.environ.get("TEHON_TEST_OLLAMA")
pytestmark = pytest.mark.skipif(not URL, reason="no Ollama server: TEHON_TEST_OLLAMA is not set")


@pytest.mark.parametrize(
    ("back_end", "suffix", "asking", "path", "reference", "name"),
    [
        ("ollama", "", "--apart", "runbooks/handle-power-outage.md", RUNBOOK, "rb-release-stuck-door"),
        ("openai", "/v1", "--apart", "adr/0009-add-chilled-compartments.md", GOOD, "adr-0003"),
        ("ollama", "", "--together", "adr/0009-add-chilled-compartments.md", GOOD, "adr-0003"),
    ],
)
def test_a_real_model_gives_a_complete_grade_with_real_quotes(
    repo, back_end, suffix, asking, path, reference, name
):
    # Two viewpoints keep it short: the model writes a few dozen tokens a second.
    repo.write("tehon.toml", 'rubric = "r.yaml"\n')
    unused = "conformance, conciseness, readability, terminology, structure, focus, completeness"
    repo.write("r.yaml", f"id: short\nextends: tehon\ndisabled: [{unused}]\n")
    arguments = (
        path,
        "--reference",
        reference,
        "--judge",
        f"{back_end}:smollm2",
        "--base-url",
        URL + suffix,
        asking,
    )
    document = repo.graded(*arguments)
    assert isinstance(document["score"], int)
    assert repo.records()[0]["judgement"]["conditions"]["reference"] == name
    lines = repo.read(path).split("\n")
    assert all(finding["quote"] in lines[finding["line"] - 1] for finding in judged_findings(document))
    assert repo.json("grade", *arguments)["usage"]["requests"] == 0
