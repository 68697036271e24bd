"""A document's text as HTML, each block marked with its line.

Every tag is written here and all of the document's text is escaped, so raw HTML shows as its source.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from html import escape
from itertools import accumulate
from typing import Any

from pyromark import Markdown, Options

from tehon.documents.document import Document

_PARSER = Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_WIKILINKS
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
# The opening and closing of each element. {} takes the line.
_TAGS = {
    "Paragraph": ('<p data-line="{}">', "</p>"),
    "Item": ('<li data-line="{}">', "</li>"),
    "BlockQuote": ("<blockquote>", "</blockquote>"),
    "CodeBlock": ('<pre data-line="{}">', "</pre>"),
    "HtmlBlock": ('<pre class="raw" data-line="{}">', "</pre>"),
    "Table": ('<div class="scroll"><table>', "</table></div>"),
    "TableHead": ('<tr class="head" data-line="{}">', "</tr>"),
    "TableRow": ('<tr data-line="{}">', "</tr>"),
    "TableCell": ("<td>", "</td>"),
    "Emphasis": ("<em>", "</em>"),
    "Strong": ("<strong>", "</strong>"),
    "Strikethrough": ("<del>", "</del>"),
    "Image": ('<span class="image">', "</span>"),
}
_ALONE = {"SoftBreak": "\n", "HardBreak": "<br>", "Rule": "<hr>"}

# Where a link's target leads from the page, if anywhere.
Address = Callable[[str], str | None]


def render_parts(document: Document, starts: Sequence[int], address: Address) -> list[str]:
    """What comes before the first of the lines `starts`, then what each of them begins."""
    above = document.front.end
    body = document.visible[above:]
    offsets = [0, *accumulate(len(line.encode()) + 1 for line in body)]
    parts: list[list[str]] = [[_front_matter(document)], *([] for _ in starts)]
    written = parts[0]
    closings: list[str] = []
    for event, span in _PARSER.events_with_range("\n".join(body), merge_text=True):
        name, value = _named(event)
        if name == "Start":
            line = above + bisect_right(offsets, span["start"])
            if not closings:
                written = parts[bisect_right(starts, line)]
            opening, closing = _element(*_named(value), line, address)
            written.append(opening)
            closings.append(closing)
        else:
            written.append(closings.pop() if name == "End" else _leaf(name, value))
    return ["".join(part) for part in parts]


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _front_matter(document: Document) -> str:
    front = document.front
    lines = ((number, document.visible[number - 1]) for number in range(front.line + 1, front.end))
    shown = "".join(f'<div data-line="{n}">{escape(text)}</div>' for n, text in lines if text.strip())
    return shown and f'<div class="front">{shown}</div>'


def _element(name: str, value: Any, line: int, address: Address) -> tuple[str, str]:
    match name:
        case "Heading":
            # The page's own headings take the first two levels.
            tag = f"h{min(int(value['level'][1]) + 2, 6)}"
            return f'<{tag} data-line="{line}">', f"</{tag}>"
        case "List":
            return ("<ul>", "</ul>") if value is None else (f'<ol start="{value:d}">', "</ol>")
        case "Link":
            if href := address(value["dest_url"]):
                return f'<a href="{escape(href)}">', "</a>"
            return f'<span class="link" title="{escape(value["dest_url"])}">', "</span>"
        case "FootnoteDefinition":
            return f'<div class="muted"><sup>{escape(value)}</sup>', "</div>"
    opening, closing = _TAGS.get(name, ("", ""))
    return opening.format(line), closing


def _leaf(name: str, value: Any) -> str:
    match name:
        case "Text" | "Html":
            return escape(value, quote=False)
        case "InlineHtml" if _LINE_BREAK.fullmatch(value):
            return "<br>"
        case "Code" | "InlineHtml":
            return f"<code>{escape(value, quote=False)}</code>"
        case "FootnoteReference":
            return f"<sup>{escape(value)}</sup>"
        case "TaskListMarker":
            return "☑ " if value else "☐ "
    return _ALONE.get(name, "")
