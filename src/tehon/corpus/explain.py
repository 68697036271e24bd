"""Why a document is held to the standard that it is."""

from msgspec import Struct

from tehon.corpus.corpus import Corpus
from tehon.corpus.expectation import FEWEST_GOOD
from tehon.corpus.norm import Norm
from tehon.corpus.roles import Role


class Related(Struct, frozen=True):
    path: str
    reason: str


class Explanation(Struct, frozen=True, kw_only=True):
    path: str
    role: Role
    kind: str
    declared: bool
    kind_reason: str
    status: str
    good: bool
    status_reason: str
    template: str | None
    template_reason: str
    norm: Norm
    norm_reason: str
    related: tuple[Related, ...]


def explain(corpus: Corpus, path: str) -> Explanation:
    document = corpus.document(path)
    placement = corpus.placement(path)
    template, template_reason = corpus.template_of(path) or (None, "no template fits its kind")
    norm = corpus.norm_for(document)
    return Explanation(
        path=path,
        role=placement.role,
        kind=placement.kind.name,
        declared=placement.kind.declared,
        kind_reason=placement.reason,
        status=corpus.status_of(path),
        good=corpus.is_good(path),
        status_reason=_status_reason(corpus, path),
        template=template,
        template_reason=template_reason,
        norm=norm,
        norm_reason=_norm_reason(corpus, path, norm),
        related=tuple(Related(other, _relation(corpus, path, other)) for other in corpus.related(path)),
    )


def _status_reason(corpus: Corpus, path: str) -> str:
    goodness = corpus.goodness(corpus.kind_of(path))
    status, source = goodness.status(path)
    if status:
        counts = "counts" if goodness.has_good_status(path) else "does not count"
        return f"read from {source}; it {counts} as good"
    if corpus.is_good(path):
        return "its kind does without statuses, so every document counts as good"
    return "it states none, so it does not count as good"


def _norm_reason(corpus: Corpus, path: str, norm: Norm) -> str:
    role = corpus.placement(path).role
    if role != "member":
        return f"none applies to {'an' if role == 'index' else 'a'} {role} file"
    stated = corpus.stated_outline(path, corpus.summaries[path])
    if norm.good >= FEWEST_GOOD:
        learned = f"learned from {norm.good} other good documents"
        return f"stated by {stated.source}, and {learned}" if stated else learned
    if stated:
        return f"stated by {stated.source}"
    return f"none yet: it takes {FEWEST_GOOD} other good documents or a template, and there are {norm.good}"


def _relation(corpus: Corpus, path: str, other: str) -> str:
    for source, target, sentence in ((path, other, "its {}"), (other, path, "names it as its {}")):
        for key, names in corpus.relations.declares(source).items():
            if target in map(corpus.find, names):
                return sentence.format(key)
    template = corpus.template_of(path)
    return "its template" if template and template[0] == other else "named by a related rulebook or recipe"
