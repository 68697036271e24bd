"""Running the rules on one document."""

from collections.abc import Callable, Iterable

from tehon.config import CONFIG_FILE, OFF
from tehon.corpus.corpus import Corpus
from tehon.documents.document import Document
from tehon.errors import UsageError
from tehon.findings import SEVERITIES, Finding
from tehon.rules.boilerplate import boilerplate
from tehon.rules.dead_link import dead_link
from tehon.rules.dismissals import is_dismissed
from tehon.rules.duplicate_id import duplicate_id
from tehon.rules.duplicate_section import duplicate_section
from tehon.rules.empty_section import empty_section
from tehon.rules.front_matter import front_matter
from tehon.rules.missing_section import missing_section
from tehon.rules.placeholder import placeholder
from tehon.rules.related_document import related_document
from tehon.rules.repeated_passage import repeated_passage
from tehon.rules.split_table import split_table
from tehon.rules.subject import Defect, Subject
from tehon.rules.template_text import template_text
from tehon.rules.thin_document import thin_document
from tehon.rules.thin_section import thin_section
from tehon.structured import suggestion
from tehon.wording import Language

# Each rule by name, with the viewpoint of the built-in rubric whose level it caps.
RULES: dict[str, tuple[str, Callable[[Subject], Iterable[Defect]]]] = {
    "missing-section": ("completeness", missing_section),
    "empty-section": ("completeness", empty_section),
    "thin-section": ("completeness", thin_section),
    "thin-document": ("conformance", thin_document),
    "placeholder": ("completeness", placeholder),
    "template-text": ("completeness", template_text),
    "boilerplate": ("conformance", boilerplate),
    "repeated-passage": ("conciseness", repeated_passage),
    "duplicate-section": ("structure", duplicate_section),
    "split-table": ("structure", split_table),
    "front-matter": ("structure", front_matter),
    "duplicate-id": ("consistency", duplicate_id),
    "dead-link": ("consistency", dead_link),
    "related-document": ("consistency", related_document),
}


def check(document: Document, corpus: Corpus, language: Language | None = None) -> list[Finding]:
    """The findings in order of line. `document` may be an edited copy of one in the corpus."""
    chosen = corpus.config.rules
    if unknown := chosen.keys() - RULES.keys():
        name = min(unknown)
        hint = suggestion(name, RULES) or f" Use one of {', '.join(RULES)}."
        raise UsageError(f"{CONFIG_FILE}: unknown rule `{name}`.{hint}")
    subject = Subject(document, corpus, language)
    findings = [
        Finding(
            rule=name,
            viewpoint=viewpoint,
            severity=next((s for s in SEVERITIES if s == chosen.get(name)), defect.severity),
            line=defect.line,
            quote=document.quote(defect.line),
            message=subject.say(defect.wording, **defect.values),
            fix=subject.say(f"{defect.wording}_fix", **defect.values),
            cause=defect.cause,
        )
        for name, (viewpoint, rule) in RULES.items()
        if chosen.get(name) != OFF
        for defect in rule(subject)
    ]
    kept = (finding for finding in findings if not is_dismissed(corpus, document, finding))
    return sorted(kept, key=lambda finding: finding.line)
