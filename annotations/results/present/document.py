"""The whole report as one HTML file that needs nothing beside it."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from annotations.errors import Conflict
from annotations.results.present.method import method
from annotations.results.present.sections import all_sections
from annotations.results.present.verdict import in_words
from annotations.results.stored import StoredReport

STYLES = ["css/base.css", "css/figures.css", "css/results.css"]


def existing(reading: StoredReport | None) -> StoredReport:
    if reading is None:
        raise Conflict("no_report", "The first report is still being computed. Try again in a moment.")
    return reading


def report_file(reading: StoredReport) -> tuple[str, bytes, str]:
    """Its name, content and media type."""
    context = {
        "standalone": True,
        "campaign": reading.campaign,
        "reading": reading,
        "styles": "\n".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLES),
        "method": method(reading),
        "sections": all_sections(reading),
        **in_words(reading, reading.ranking),
    }
    page = render_to_string("results/document.html", context)
    return f"report-{reading.campaign.pk}.html", page.encode(), "text/html; charset=utf-8"
