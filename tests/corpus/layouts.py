"""Small repositories in each layout, with seeded prose so that no two passages are alike."""

import re
from pathlib import Path
from random import Random

from disk import write

from tehon.corpus.load import open_corpus
from tehon.rules.check import check

WORDS = re.findall(
    r"\w+",
    "locker parcel carrier gateway retries within seconds because every request holds one reservation until "
    "the courier confirms deposit and support reviews expired codes before firmware reaches another ring",
)
WORDS_JA = re.findall(
    r"\w+", "ロッカー 荷物 配送業者 予約 保守担当 制御盤 通知 再起動 証明書 監視 記録 期限 区画"
)
ADR = ("Context", "Decision", "Consequences")


def prose(seed, sentences=5):
    rng = Random(seed)
    return " ".join(" ".join(rng.choices(WORDS, k=12)).capitalize() + "." for _ in range(sentences))


def prose_ja(seed, sentences=5):
    rng = Random(seed)
    return "".join(
        "{}の{}は{}と{}を確かめてから{}に伝える。".format(*rng.choices(WORDS_JA, k=5))
        for _ in range(sentences)
    )


def page(name, headings=ADR, front=None, head="", level=2, write=prose, **texts):
    """`texts` replaces a section's text, or with None leaves the section out."""
    parts = ["---\n" + "".join(f"{k}: {v}\n" for k, v in front.items()) + "---"] if front else []
    parts += [f"# {name}"] if level > 1 else []
    parts += [head] if head else []
    for heading in headings:
        text = texts.get(heading, write(f"{name} {heading}"))
        if text is not None:
            parts.append(f"{'#' * level} {heading}\n\n{text}".rstrip())
    return "\n\n".join(parts) + "\n"


def adr(name, status="accepted", **texts):
    return page(name, front={"id": name, "type": "adr", "status": status}, **texts)


def adrs(count=7):
    return {f"adr/{number:04}-choice.md": adr(f"adr-{number}") for number in range(1, count + 1)}


def opened(root: Path, files=None):
    return open_corpus([write(root, files or {})], root)


def findings(corpus, path, rule=None):
    return [f for f in check(corpus.document(path), corpus) if rule in (None, f.rule)]


def brief(corpus, path, rule=None):
    return [(f.rule, f.severity) for f in findings(corpus, path, rule)]


def standards():
    outline = ("Abstract", "Motivation", "Specification", "Rationale", "Copyright")
    licence = "Copyright and related rights are waived, as the licence at the root of this repository says."

    def standard(number, status, **texts):
        front = {"number": number, "status": status, "type": "Standards Track", "category": "Core"}
        return page(f"Standard {number}", outline, front, **{"Copyright": licence, **texts})

    blanks = {"Motivation": "<!-- This section is optional. -->", "Rationale": "TBD", "Copyright": licence}
    files = {f"specs/std-{number}.md": standard(number, "Final") for number in range(1, 8)}
    files["std-template.md"] = page("<Title>", outline, {"status": "Draft", "type": "<Type>"}, **blanks)
    files["specs/std-8.md"] = standard(8, "Draft", Rationale=None, Motivation=None)
    files["specs/std-9.md"] = (
        "---\nnumber: 9\nstatus: Moved\n---\n\nThis was moved to https://example.org/9\n"
    )
    return files, "specs/std-8.md", "Rationale", "std-template.md"


def decisions():
    def decision(number, status, **texts):
        return page(f"{number}. Choice", ("Status", *ADR), head="Date: 2024-01-05", Status=status, **texts)

    files = {f"doc/adr/{number:04}-choice.md": decision(number, "Accepted") for number in range(1, 8)}
    files["doc/adr/0008-choice.md"] = decision(8, "Proposed", Consequences=None)
    files["doc/adr/README.md"] = "# Decisions\n\n- [The first](0001-choice.md)\n"
    template = page("{title}", ("Status", *ADR), Context="{Describe the forces at play.}")
    files["doc/adr/template.md"] = "---\nstatus: {proposed | replaced by [ADR-1](0001.md)}\n---\n" + template
    return files, "doc/adr/0008-choice.md", "Consequences", "doc/adr/template.md"


def runbooks():
    outline = ("Meaning", "Impact", "Diagnosis", "Mitigation")
    files = {"content/docs/add-a-runbook.md": page("Adding a runbook", ("Why", "How"))}
    for team in ("etcd", "node", "network", "storage"):
        files[f"content/runbooks/{team}/_index.md"] = f"---\ntitle: {team}\n---\n"
        for alert in ("Down", "Slow"):
            files[f"content/runbooks/{team}/{team}{alert}.md"] = page(team + alert, outline, {"title": alert})
    files["content/runbooks/dns/DnsDown.md"] = page("DnsDown", outline, {"title": "DNS"}, Mitigation=None)
    return files, "content/runbooks/dns/DnsDown.md", "Mitigation", None


def rfcs():
    outline = ("Summary", "Motivation", "Drawbacks", "Unresolved questions")
    files = {
        f"text/{number:04}-feature.md": page(f"rfc {number}", outline, head=f"- Feature: f{number}", level=1)
        for number in range(1, 8)
    }
    files["text/0007-html-template.md"] = files.pop("text/0007-feature.md")
    files["text/0008-feature.md"] = page("rfc 8", outline, level=1, Drawbacks=None)
    files["0000-template.md"] = page(
        "", outline, level=1, Motivation="Why should the project do this at all?"
    )
    files["README.md"] = page("RFCs", ("Process", "Licence"))
    return files, "text/0008-feature.md", "Drawbacks", "0000-template.md"


def proposals():
    outline = ("Summary", "Proposal", "Design Details", "Infrastructure Needed (Optional)")
    hint = "<!--\nTODO: say what will change.\n-->\n\n"
    files = {"keps/README.md": "# Proposals\n\nHow to write one.\n"}
    for number in range(1, 9):
        folder = f"keps/sig-{'node' if number % 2 else 'apps'}/{number}-idea"
        texts = {
            "Proposal": hint + prose(number),
            "Design Details": None if number == 8 else prose(-0.5 - number),
        }
        files[f"{folder}/README.md"] = page(f"KEP-{number}", outline, **texts)
        files[f"{folder}/kep.yaml"] = f"status: {'provisional' if number == 8 else 'implemented'}\n"
    files["keps/NNNN-kep-template/README.md"] = page("KEP-NNNN", outline, **dict.fromkeys(outline, hint))
    return files, "keps/sig-apps/8-idea/README.md", "Design Details", "keps/NNNN-kep-template/README.md"


LAYOUTS = (standards, decisions, runbooks, rfcs, proposals)
KATA = "docs/ja/specdojo"


def kata(name, kind, body, status="draft", **links):
    keys = {"id": f"specdojo:{name}", "type": kind, "status": status, **links}
    return "---\nspecdojo:\n" + "".join(f"  {k}: {v}\n" for k, v in keys.items()) + f"---\n\n{body}"


def specdojo():
    table = (
        "| 番号 | 見出し | 必須 |\n| --- | --- | --- |\n| 冒頭 | 導入文 | ○ |\n"
        "| 1 | 目的（対象） | ○ |\n| 2 | 手順 | ○ |\n| 3 | 補足 | 任意 |"
    )
    files = {".specdojo/specdojo.config.json": "{}"}
    for name in ("run", "plan"):
        rules = page(name, ("1. 全体方針", "2. 本文構成"), write=prose_ja, **{"2. 本文構成": table})
        links = {"sample": f"specdojo:{name}-sample", "recipe": "none", "template": "undecided"}
        files[f"{KATA}/rulebooks/{name}-rulebook.md"] = kata(f"{name}-rulebook", "rulebook", rules, **links)
        sample = page(f"{name} の例", ("１．目的", "2. 手順"), write=prose_ja)
        files[f"{KATA}/samples/{name}-sample.md"] = kata(
            f"{name}-sample", "project", sample, rulebook=f"specdojo:{name}-rulebook"
        )
    return files
