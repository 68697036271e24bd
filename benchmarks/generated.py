"""A repository of distinct documents, about 7 KB each, in ten kinds and both languages."""

from random import Random

OUTLINES = {
    "en": ("Summary", "Context", "Design", "Limits", "Alternatives", "Verification"),
    "ja": ("目的", "背景", "設計", "制約", "代替案", "確認方法"),
}
SYLLABLES = {
    "en": [c + v for c in "bdfgklmnprstv" for v in "aeiou"],
    "ja": list("設計運用確認手順障害対応記録管理通知"),
}


def generate(root, count, seed=0):
    rng = Random(seed)
    words = {
        language: ["".join(rng.choices(syllables, k=rng.randint(2, 3))) for _ in range(5000)]
        for language, syllables in SYLLABLES.items()
    }

    def sentence(language):
        if language == "ja":
            return "を".join(rng.choices(words["ja"], k=6)) + f"は{rng.randint(2, 999)}秒で行う。"
        return " ".join(rng.choices(words["en"], k=13)).capitalize() + f" in {rng.randint(2, 999)} s."

    for number in range(count):
        kind = number % 10
        language = "ja" if kind > 6 else "en"
        status = "draft" if number % 7 == 0 else "ready"
        lines = ["---", f"id: doc-{number}", f"type: kind-{kind}", f"status: {status}", "---", ""]
        lines += [f"# {sentence(language)[:40]} {number}", ""]
        for title in OUTLINES[language]:
            if status == "ready" or rng.random() > 0.1:
                lines += [f"## {title}", ""]
                lines += [" ".join(sentence(language) for _ in range(3)) + "\n" for _ in range(3)]
                lines += [*(f"- {sentence(language)}" for _ in range(3)), ""]
        lines += ["| key | value |", "| --- | --- |", *(f"| {n} | {sentence(language)} |" for n in range(3))]
        lines += ["", f"[{max(number - 10, kind)}](doc-{max(number - 10, kind)}.md)", ""]
        path = root / f"kind-{kind}" / f"doc-{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines), encoding="utf-8")
    (root / "tehon.toml").touch()
    return root
