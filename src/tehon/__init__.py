"""Grade Markdown documents against a rubric, with a repository's own good documents as the standard.

Names are imported on first use, so that `tehon --help` starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from tehon.calibration.calibrating import calibrate as calibrate
    from tehon.calibration.trials import trial as trial
    from tehon.errors import TehonError as TehonError
    from tehon.errors import UsageError as UsageError
    from tehon.findings import Finding as Finding
    from tehon.judges import FunctionJudge as FunctionJudge
    from tehon.judges import Judge as Judge
    from tehon.judges import open_judge as open_judge
    from tehon.references.choose import References as References
    from tehon.reports.formats import render as render
    from tehon.workflows.applying import apply as apply
    from tehon.workflows.filters import Filters as Filters
    from tehon.workflows.grading import grade as grade
    from tehon.workflows.planning import plan as plan
    from tehon.workflows.results import DocumentResult as DocumentResult
    from tehon.workflows.results import Report as Report
    from tehon.workflows.setup import dismiss as dismiss
    from tehon.workflows.setup import explain as explain
    from tehon.workflows.setup import init as init
    from tehon.workflows.stored import history as history
    from tehon.workflows.stored import select as select
    from tehon.workflows.stored import strip as strip
    from tehon.workflows.stored import validate as validate

_NAMES_BY_MODULE = {
    "calibration.calibrating": ("calibrate",),
    "calibration.trials": ("trial",),
    "errors": ("TehonError", "UsageError"),
    "findings": ("Finding",),
    "judges": ("FunctionJudge", "Judge", "open_judge"),
    "references.choose": ("References",),
    "reports.formats": ("render",),
    "workflows.applying": ("apply",),
    "workflows.grading": ("grade",),
    "workflows.planning": ("plan",),
    "workflows.results": ("DocumentResult", "Report"),
    "workflows.filters": ("Filters",),
    "workflows.setup": ("dismiss", "explain", "init"),
    "workflows.stored": ("history", "select", "strip", "validate"),
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if not TYPE_CHECKING:  # A type checker would take every misspelt name for Any.
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'tehon' has no attribute {name!r}")
        return getattr(import_module(f"tehon.{_MODULES[name]}"), name)
