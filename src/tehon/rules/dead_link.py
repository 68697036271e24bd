"""A link, an anchor or an [[id]] leads nowhere."""

from collections.abc import Iterable, Iterator

from tehon.corpus.fragments import Fragments
from tehon.corpus.links import Links, links_of, style_of
from tehon.corpus.summary import local_target
from tehon.documents.markdown import Link
from tehon.rules.subject import Defect, Subject

# Where at least so many links of one style fail, and half of all, a site's build is what resolves them.
_A_PATTERN = 8


def dead_link(subject: Subject) -> Iterator[Defect]:
    if subject.role == "template" or not subject.document.body.links:
        return
    links = links_of(subject.corpus)
    own = Fragments(subject.document)
    # MyST looks for `#label` on every page of the site, and supplies the text of such a link.
    cross_referenced = "[](#" in subject.document.text
    seen = set()
    for link in _first_of_each(subject.document.body.links):
        target = local_target(link)
        if target is None or (cross_referenced and not target):
            continue
        fragment = link.target.partition("#")[2]
        page = links.resolve(subject.path, target) if target else subject.path
        defect = None
        if page is None:
            defect = _unresolved(subject, links, target, link.line)
        elif fragment:
            known = own if page == subject.path else links.fragments(page)
            if known is not None and fragment not in known:
                defect = Defect("dead_anchor", "minor", link.line, link.target, {"target": link.target})
        if defect and defect.cause not in seen:
            seen.add(defect.cause)
            yield defect


def _first_of_each(links: list[Link]) -> Iterable[Link]:
    first: dict[tuple[str, bool], Link] = {}
    for link in links:
        first.setdefault((link.target, link.wiki), link)
    return first.values()


def _unresolved(subject: Subject, links: Links, target: str, line: int) -> Defect | None:
    style = style_of(target)
    failed, tried = links.failure_rate(subject.path, style)
    wiki = target.startswith("[[")
    if wiki and failed == tried and not subject.summary.id:
        return None  # nobody links this way here: it is a matrix, or a TOML table
    if failed >= _A_PATTERN and failed * 2 >= tried:
        return Defect("link_pattern", "note", line, style, {"style": style, "failed": failed, "tried": tried})
    # A sample's links are as fictional as its subject, and a site may supply an address that no file has.
    sure = style in ("page.md", "file.ext", "[[id]]") and subject.kind.name != "sample"
    serious = sure and not subject.good and subject.role == "member"
    name = target.removeprefix("[[")
    return Defect(
        "dead_id" if wiki else "dead_link", "major" if serious else "minor", line, name, {"target": name}
    )
