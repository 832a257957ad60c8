"""What each page of results holds. The pages, the API and the report file all take it from here."""

from collections.abc import Iterable, Iterator

from annotations.models.jobs import Job, JobState
from annotations.results.figures.svg import Chart
from annotations.results.figures.tables import Table
from annotations.results.present import raters, texts
from annotations.results.present.causes import causes_figures
from annotations.results.present.ranking import ShownRanking, choices, test_set_table
from annotations.results.questions.error_spans.passing import per_words_table
from annotations.results.questions.error_spans.tables import Errors
from annotations.results.questions.error_spans.weights import stability_figures
from annotations.results.questions.post_edit import speed
from annotations.results.questions.post_edit import tables as postediting
from annotations.results.stored import StoredReport


class Section:
    """Sentences, then tables and charts. Empty parts are dropped, and a section without parts is false."""

    def __init__(self, key: str, title: str, *parts: str | Table | Chart | None) -> None:
        self.key, self.title = key, title
        self.says = [part for part in parts if isinstance(part, str) and part]
        self.figures = [
            part for part in parts if isinstance(part, Chart) or (isinstance(part, Table) and part.rows)
        ]

    def __bool__(self) -> bool:
        return bool(self.says or self.figures)


def ranking_sections(reading: StoredReport, view: str = "") -> list[Section]:
    shown = ShownRanking(reading, view)
    provisional = (
        ShownRanking(reading, "provisional").table() if reading.data["provisional"] and not view else None
    )
    found = [Section("standing", "Scores", shown.table(), provisional)]
    if reading.order and not view:
        by_test_set = test_set_table(reading) if len(reading.test_sets) > 1 else None
        found.append(Section("why", "Why", *causes_figures(reading), by_test_set))
    if shown.ranking["pairs"]:
        found.append(Section("sure", "How sure", shown.matrix(), shown.close_pairs()))
    return _filled(found)


def analysis_sections(reading: StoredReport) -> list[Section]:
    if not reading.order:
        return []
    own = {"edits": _post_editing, "errors": _mqm, "score": _scale}[reading.protocol.measure]
    by_text = [
        *texts.document_figures(reading),
        *texts.domain_figures(reading),
        *texts.length_figures(reading),
    ]
    return _filled([*own(reading), Section("by-text", "Documents and lengths", *by_text)])


def agreement_sections(reading: StoredReport) -> list[Section]:
    if not reading.order:
        return []
    return _filled(
        [
            Section(
                "agree", "Agreement", raters.agreement_sentence(reading), *raters.agreement_tables(reading)
            ),
            Section("strict", "How strict raters are", *raters.strictness_figures(reading)),
            Section("differ", "Disagreements", raters.disagreement_table(reading)),
        ]
    )


def all_sections(reading: StoredReport) -> list[Section]:
    others = [ShownRanking(reading, view).table() for view in choices(reading) if view != "provisional"]
    return _filled(
        [
            *ranking_sections(reading),
            Section("other-rankings", "Other rankings", *others),
            *analysis_sections(reading),
            *agreement_sections(reading),
        ]
    )


def figures_of(sections: list[Section]) -> list[Table | Chart]:
    return [figure for section in sections for figure in section.figures]


def _filled(sections: Iterable[Section]) -> list[Section]:
    return list(filter(None, sections))


def _post_editing(reading: StoredReport) -> Iterator[Section]:
    missing = reading.data["edits"]["missing_segmenter"]
    yield Section(
        "edits",
        "Edits",
        missing and f"There is no segmented HTER. {missing} Then rescore under Settings, Scoring.",
        postediting.operations_table(reading),
        postediting.beside_hter_table(reading),
        postediting.frequent_table(reading),
    )
    yield _metrics(reading)
    yield Section("effort", "Speed", speed.speed_sentence(reading), *speed.speed_figures(reading))


def _mqm(reading: StoredReport) -> Iterator[Section]:
    errors = Errors(reading)
    if errors.kinds:
        sentences = errors.gap_sentence(), errors.cap_sentence()
        yield Section("errors", "Errors", *sentences, errors.gap_chart(), errors.totals())
        yield Section(
            "systems",
            "Systems",
            errors.parts(),
            errors.strengths(),
            errors.by_system("system-scores", "Penalty per segment, by system", errors.points, 2),
            errors.by_system("system-counts", "Number of errors, by system", errors.counts, 0),
        )
    else:
        yield Section("errors", "Errors", "No error has been marked.")
    yield Section("passing", "Per 1,000 words", per_words_table(reading))
    if reading.ranking["pairs"] and not reading.group:
        yield _stability(reading.stability)
    yield _metrics(reading)


def _scale(reading: StoredReport) -> Iterator[Section]:
    if reading.data.get("errors", {}).get("kinds"):
        yield Section("errors", "Errors", Errors(reading).severity_counts())
    yield _metrics(reading)


def _metrics(reading: StoredReport) -> Section:
    job = reading.metrics
    parts: list[str | Table]
    if job and job.state == JobState.WORKING:
        parts = ["BLEU and chrF are being computed. They will appear here."]
    elif job and job.state == JobState.FAILED:
        parts = [f"BLEU and chrF could not be computed. {job.error}"]
    elif job and job.result and job.result["outputs"]:
        parts = [*postediting.reversals(reading, job.result), postediting.metrics_table(reading, job.result)]
    else:
        parts = ["They need a reference. Upload one under the project's Files, as a human system's output."]
    return Section("references", "BLEU and chrF", *parts)


def _stability(job: Job | None) -> Section:
    parts: list[str | Table | Chart] = [
        "Would another Major weight give a firmer ranking? This study resamples under each from 1 to 10."
    ]
    if job and job.state == JobState.READY:
        parts += stability_figures(job.result or [])
    elif job:
        parts.append(f"It failed. {job.error}" if job.error else "It is running, and will appear here.")
    return Section("weights", "Weight stability", *parts)
