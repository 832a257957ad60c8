"""The whole report as one HTML file that needs nothing beside it."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from annotations.errors import Conflict
from annotations.results.present.method import method
from annotations.results.present.sections import all_sections
from annotations.results.present.verdict import in_words
from annotations.results.stored import StoredReport, outdated_note

STYLES = ["css/base.css", "css/figures.css", "css/results.css"]


def existing(report: StoredReport | None) -> StoredReport:
    if report is None:
        raise Conflict("no_report", "The first report is still being computed. Try again in a moment.")
    return report


def report_file(report: StoredReport) -> tuple[str, bytes, str]:
    """Its name, content and media type."""
    context = {
        "standalone": True,
        "campaign": report.campaign,
        "report": report,
        "styles": "\n".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLES),
        "method": method(report),
        "sections": all_sections(report),
        "verdict": in_words(report, report.ranking),
        "outdated": outdated_note(report.campaign),
    }
    page = render_to_string("results/document.html", context)
    return f"report-{report.campaign.pk}.html", page.encode(), "text/html; charset=utf-8"
