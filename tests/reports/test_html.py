"""The HTML report, in a real browser that has no network."""

import shutil

import pytest
from disk import commit, write
from reports.graded import DRAFT, UNFINISHED, examples_in, judged

import tehon
from tehon.reports.formats import render

REFERENCE = tehon.References(pinned="adr-0006")
HOSTILE = """# Title </script><script>document.title = "ran"</script>

<img src="http://127.0.0.1:9/a.png" onerror="document.title = 'ran'"><!-- hidden remark -->

<style>body { display: none }</style>

![chart](http://127.0.0.1:9/b.png) [one](javascript:alert(1)) [two](data:text/html,x) <JavaScript:alert(1)>
[three](https://example.invalid/"onclick="alert(1)) [four](x"onclick="alert(1)) [^<b>]

```"><script>
</script><!--<script>
```

[^<b>]: A note.
"""


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip(
        "playwright.sync_api", reason="Playwright is missing: install the browser extra"
    )
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with api.sync_playwright() as playwright:
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=program, args=offline)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. The test fails if the page asks for anything or logs an error."""
    file, page, faults = tmp_path / "report.html", browser.new_page(offline=True), []
    page.set_default_timeout(10_000)
    page.on("request", lambda it: it.url.startswith(file.as_uri()) or faults.append(it.url))
    page.on("console", lambda it: faults.append(it.text))
    page.on("pageerror", lambda it: faults.append(it))

    def opened(report, path=None):
        file.write_text(render(report, "html"), encoding="utf-8")
        page.goto(file.as_uri() + (f"#/{path}" if path else ""))
        return page

    yield opened
    page.close()
    assert faults == []


@pytest.fixture
def examples(tmp_path):
    return examples_in(tmp_path)


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def listed(page):
    return texts(page, "#documents tbody th")


def test_each_text_is_stored_once_and_no_local_path(examples):
    page = render(tehon.grade(examples / "adr", references=REFERENCE), "html")
    assert page.count("Firmware goes to all 1,200 controllers") == 1
    assert str(examples.parent) not in page


def test_the_table_sorts_and_filters(show, examples):
    page = show(tehon.grade(examples))
    assert texts(page, "#kinds tbody th") == ["adr", "runbook"]
    assert page.locator(".prose").count() == 0
    worst = listed(page)[0]
    score = page.get_by_role("button", name="score")
    score.click()
    assert listed(page)[0] == worst
    score.click()
    assert listed(page)[-1] == worst
    page.select_option("#kind", "adr")
    page.select_option("#verdict", "needs-work")
    assert len(listed(page)) == 2
    page.fill("#search", "RATE limit")
    assert listed(page) == [DRAFT]


def test_a_long_table_grows_on_request_and_filters_by_shared_cause(show, tmp_path):
    write(tmp_path, {f"d/{n}.md": UNFINISHED if n < 6 else f"# N\n\nNumber {n}.\n" for n in range(230)})
    page = show(tehon.grade(tmp_path / "d"))
    assert len(listed(page)) == 200
    page.click("#more")
    assert len(listed(page)) == 230
    page.click("#shared button")
    assert listed(page) == [f"{n}.md" for n in range(6)]


def test_sections_stand_beside_the_references(show, examples):
    page = show(tehon.grade(examples / DRAFT, references=REFERENCE), DRAFT)
    pairs = [(texts(it, ".ours h4"), texts(it, ".theirs h4")) for it in page.locator(".pair").all()[2:]]
    both = [([it], [it]) for it in ("Context", "Options considered", "Decision", "Verification")]
    assert pairs == [*both[:3], ([], ["Consequences"]), both[3]]
    assert page.locator(".theirs .finding").count() == 0
    page.uncheck("#beside")
    assert page.locator(".theirs:visible").count() == 0


def test_findings_sit_at_their_lines(show, tmp_path):
    front = "---\nowner: nobody\n---\n<!-- a\nb -->\n"
    text = f"{front}# 題\n\n- one\n  - two\n- three\n\n|a|\n|-|\n|four|\n|five|\n"
    write(tmp_path, {"d/a.md": text})
    places = {2: "nobody", 8: "one", 9: "two", 14: "four"}
    report = judged(tmp_path / "d/a.md", *((line, word, f"At {line}.") for line, word in places.items()))
    shown = show(report, "a.md").inner_text("#text")
    order = ["nobody", "At 2.", "題", "one", "At 8.", "two", "At 9.", "three", "four", "At 14.", "five"]
    assert sorted(order, key=shown.index) == order


def test_levels_and_history_with_causes(show, examples):
    judged(examples / DRAFT)
    page = show(judged(examples / DRAFT, references=REFERENCE), DRAFT)
    levels = texts(page, "#levels tr")
    assert len(levels) == 9 and any("●●●●" in it for it in levels) and any("○" in it for it in levels)
    first, second = texts(page, "#history tr")
    assert "first grade" in first and "the reference changed" in second


def test_new_and_fixed_findings_are_marked(show, examples):
    commit(examples)
    write(examples, {DRAFT: (examples / DRAFT).read_text(encoding="utf-8").replace("TBD", "[set](no.md)")})
    page = show(tehon.grade(examples, since="HEAD"), DRAFT)
    (new,), (fixed,) = texts(page, "#findings li:has(strong)"), texts(page, "#findings del")
    assert "no.md" in new and "TBD" in fixed


def test_markup_in_documents_names_and_messages_stays_text(show, tmp_path):
    name = "a&amp;' #1 設.md"
    write(tmp_path, {f"d/{name}": HOSTILE})
    message = "</script><img src=x onerror=alert(1)>"
    page = show(judged(tmp_path / "d" / name, (1, "Title", message), name="<b>judge</b>"))
    page.click("#documents a")
    shown = page.inner_text("#view")
    assert all(it in shown for it in (message, "<b>judge</b>", "<style>", "</script><!--<script>", "chart"))
    assert page.title() == name
    assert page.locator("#view :is(script, img, style, b, [onclick], [onerror])").count() == 0
    assert [it.inner_text() for it in page.locator(".prose a").all()] == ["three"]
    assert "hidden remark" not in page.content()


def test_an_inline_grade_is_not_shown_as_text(show, tmp_path):
    write(tmp_path, {"d/a.md": "---\nid: a\n---\n\n# Notes\n\nSoon.\n"})
    report = judged(tmp_path / "d/a.md", (7, "Soon", "No date."), inline=True)
    assert "No date." in report.documents[0].document.text
    shown = show(report, "a.md").inner_text("#text")
    assert shown.count("No date.") == 1 and "score" not in shown


def test_by_keyboard_there_and_back(show, examples):
    page = show(tehon.grade(examples))
    page.get_by_role("link", name=DRAFT).press("Enter")
    page.locator("#view h1:focus").wait_for()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "TBD" in page.inner_text(".finding:focus")
    page.get_by_role("link", name="All documents").press("Enter")
    assert page.inner_text("#documents a:focus") == DRAFT


def test_a_link_to_a_graded_document_opens_its_view(show, examples):
    page = show(tehon.grade(examples), DRAFT)
    page.get_by_role("link", name="ADR 0001").click()
    assert "PostgreSQL" in page.inner_text("#view:has(h1:has-text('0001')) h3")


def test_japanese_on_a_phone_in_the_dark(show, examples):
    page = show(tehon.grade(examples / "runbooks", references=tehon.References(random=True, seed=1)))
    page.set_viewport_size({"width": 360, "height": 700})
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    assert page.get_attribute("html", "lang") == "ja" and "文書の一覧" in texts(page, "h2")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#documents a").first.click()
    page.locator("#text").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_run_with_nothing_but_an_error(show, tmp_path):
    write(tmp_path, {"d/bad.md": "---\nid: [\n---\n"})
    assert "bad.md: front matter" in show(tehon.grade(tmp_path / "d")).inner_text("#errors")
