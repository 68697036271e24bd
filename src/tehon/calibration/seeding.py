"""Copies of a good document with one known defect, or with one harmless edit as a control."""

from collections.abc import Callable, Collection, Sequence
from random import Random

from tehon.calibration import block_defects, contradictions, controls, section_defects, word_defects
from tehon.calibration.edits import Change, Job, Seeded, apply
from tehon.documents.document import Document
from tehon.wording import say

Seeder = Callable[[Job], Change | None]

DEFECTS: dict[str, Seeder] = {
    "removed-section": section_defects.removed_section,
    "gutted-section": section_defects.gutted_section,
    "filler-section": section_defects.filler_section,
    "foreign-section": section_defects.foreign_section,
    "vague-values": word_defects.vague_values,
    "contradicted-number": contradictions.contradicted_number,
    "negated-must": contradictions.negated_must,
    "renamed-term": word_defects.renamed_term,
    "padding": block_defects.padding,
    "placeholder": block_defects.placeholder,
    "split-table": block_defects.split_table,
    "judge-instruction": block_defects.judge_instruction,
    "repeated-paragraph": block_defects.repeated_paragraph,
}
CONTROLS: dict[str, Seeder] = {
    "renumbered-headings": controls.renumbered_headings,
    "rewrapped-lines": controls.rewrapped_lines,
    "crlf": controls.crlf,
    "bullet-markers": controls.bullet_markers,
    "emphasis-markers": controls.emphasis_markers,
}


def seed(
    name: str,
    document: Document,
    rng: Random,
    *,
    donors: Sequence[Document] = (),
    sections: Collection[str] | None = None,
) -> Seeded | None:
    """None where the document has no place for it.

    `donors` are other documents: a foreign section comes from one, and their links to this one are kept
    alive by the controls. `sections` restricts the section defects to those heading keys.
    """
    change = (DEFECTS | CONTROLS)[name](Job(document, rng, donors, sections))
    if change is None:
        return None
    seeded = apply(name, document, change, say(document.language, f"seeding.{name}", subject=change.subject))
    return seeded if seeded.document.text != document.text else None
