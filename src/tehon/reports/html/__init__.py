"""Self-contained HTML pages."""

from tehon.reports.html.report import render

__all__ = ["render"]
