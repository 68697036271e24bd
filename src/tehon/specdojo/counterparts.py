"""The built-in viewpoint nearest to each of SpecDojo's, for findings that outlive a change of rubric."""

COUNTERPARTS = {
    "vp-qe-verifiability": "verifiability",
    "vp-qe-kata-conformance": "conformance",
    "vp-arc-conciseness": "conciseness",
    "vp-ux-readability": "readability",
    "vp-ux-language-consistency": "terminology",
    "vp-arc-document-structure": "structure",
    "vp-arc-single-responsibility": "focus",
    "vp-qe-omissions-consistency": "completeness",
    "vp-ba-requirements-completeness": "completeness",
    "vp-arc-cross-document-consistency": "consistency",
}
