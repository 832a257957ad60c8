"""What each page of results holds. The pages, the API and the report file all take it from here."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from annotations.errors import Conflict
from annotations.results.figures.section import Section
from annotations.results.figures.tables import Figure
from annotations.results.present import raters, texts
from annotations.results.present.metrics import metrics_section
from annotations.results.present.ranking import ShownRanking, choices, test_set_table
from annotations.results.present.verdict import in_words, method
from annotations.results.questions import results_of
from annotations.results.stored import StoredReport, outdated_note

STYLES = ["css/base.css", "css/figures.css", "css/results.css"]


def ranking_sections(report: StoredReport, view: str = "") -> list[Section]:
    shown = ShownRanking(report, view)
    provisional = (
        ShownRanking(report, "provisional").table() if report.data.provisional and not view else None
    )
    found = [Section("standing", "Scores", shown.table(), provisional)]
    if report.order and not view:
        by_test_set = test_set_table(report) if len(report.test_sets) > 1 else None
        found.append(
            Section("why", "Why", *results_of(report.protocol)[0].score_figures(report), by_test_set)
        )
    if shown.ranking.pairs:
        found.append(Section("sure", "How sure", shown.matrix(), shown.close_pairs()))
    return _filled(*found)


def analysis_sections(report: StoredReport) -> list[Section]:
    if not report.order:
        return []
    questions = results_of(report.protocol)
    by_text = [*texts.document_figures(report), *texts.domain_figures(report), *texts.length_figures(report)]
    return _filled(
        *(one for question in questions for one in question.sections(report)),
        metrics_section(report),
        *(one for question in questions for one in question.closing_sections(report)),
        Section("by-text", "Documents and lengths", *by_text),
    )


def agreement_sections(report: StoredReport) -> list[Section]:
    if not report.order:
        return []
    return _filled(
        Section("agree", "Agreement", raters.agreement_sentence(report), *raters.agreement_tables(report)),
        Section("strict", "How strict raters are", *raters.strictness_figures(report)),
        Section("differ", "Disagreements", raters.disagreement_table(report)),
    )


def all_sections(report: StoredReport) -> list[Section]:
    others = [ShownRanking(report, view).table() for view in choices(report) if view != "provisional"]
    return _filled(
        *ranking_sections(report),
        Section("other-rankings", "Other rankings", *others),
        *analysis_sections(report),
        *agreement_sections(report),
    )


def _filled(*sections: Section) -> list[Section]:
    return list(filter(None, sections))


def figures_of(sections: list[Section]) -> list[Figure]:
    return [figure for section in sections for figure in section.figures]


def existing(report: StoredReport | None) -> StoredReport:
    if report is None:
        raise Conflict("no_report", "The first report is still being computed. Try again in a moment.")
    return report


def report_file(report: StoredReport) -> tuple[str, bytes, str]:
    """The whole report as one HTML file that needs nothing beside it: its name, content and media type."""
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
