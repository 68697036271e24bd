"""A link, an anchor or an [[id]] leads nowhere."""

from collections.abc import Iterator
from functools import cache

from tehon.corpus.links import Links, anchors_of, has_anchor, style_of
from tehon.corpus.summary import local_target
from tehon.rules.subject import Defect, Subject

# Where at least so many links of one style fail, and half of all, a site's build is what resolves them.
_A_PATTERN = 8


def dead_link(subject: Subject) -> Iterator[Defect]:
    if subject.role == "template" or not subject.document.body.links:
        return
    links = subject.corpus.once("links", lambda: Links(subject.corpus))
    own_anchors = cache(lambda: anchors_of(subject.document))
    # MyST looks for `#label` on every page of the site, and supplies the text of such a link.
    cross_referenced = "[](#" in subject.document.text
    seen = set()
    for link in subject.document.body.links:
        target = local_target(link)
        if target is None or (cross_referenced and not target):
            continue
        fragment = link.target.partition("#")[2]
        page = links.resolve(subject.path, target) if target else subject.path
        defect = None
        if page is None:
            defect = _unresolved(subject, links, target, link.line)
        elif fragment:
            anchors = own_anchors() if page == subject.path else links.anchors(page)
            if anchors is not None and not has_anchor(anchors, fragment):
                defect = Defect("dead_anchor", "minor", link.line, link.target, {"target": link.target})
        if defect and defect.cause not in seen:
            seen.add(defect.cause)
            yield defect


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
