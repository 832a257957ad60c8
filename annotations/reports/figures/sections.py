"""What each page of results holds. The pages, the API and the report file all take it from here."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from annotations.models.jobs import Job
from annotations.reports.figures import postediting, raters, speed, texts
from annotations.reports.figures.causes import causes_chart
from annotations.reports.figures.errors import Errors, cap_sentence, stability_figures
from annotations.reports.figures.ranking import Shown, choices, test_set_table
from annotations.reports.reading import Reading
from annotations.reports.svg import Chart
from annotations.reports.tables import Table


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    figures: list[Table | Chart] = field(default_factory=list)
    # Sentences that stand before the figures.
    says: list[str] = field(default_factory=list)


def ranking_sections(reading: Reading, view: str = "") -> list[Section]:
    shown = Shown(reading, view)
    ranking: list[Table | Chart] = [shown.table()]
    if not view and reading.data["provisional"]:
        ranking.append(Shown(reading, "provisional").table())
    why: list[Table | Chart] = []
    if reading.order and not view:
        why += filter(None, [causes_chart(reading)])
        why += [test_set_table(reading)] * (len(reading.test_sets) > 1)
    sure: list[Table | Chart] = []
    if shown.ranking["pairs"]:
        close = shown.close_pairs()
        sure += [shown.chart(), shown.matrix(), *[close] * bool(close.rows)]
    return [
        Section("standing", "Ranking", ranking),
        *_filled(Section("why", "Why", why), Section("sure", "How sure", sure)),
    ]


def analysis_sections(reading: Reading) -> list[Section]:
    if not reading.order:
        return []
    own = {"edits": _post_editing, "errors": _mqm, "score": _scale}[reading.protocol.measure]
    by_text = [
        *texts.document_figures(reading),
        *texts.domain_figures(reading),
        *texts.length_figures(reading),
    ]
    return _filled(*own(reading), Section("by-text", "Documents and lengths", by_text))


def agreement_sections(reading: Reading) -> list[Section]:
    if not reading.order:
        return []
    gaps = raters.disagreement_table(reading)
    return _filled(
        Section("agree", "Agreement", raters.agreement_tables(reading), [raters.agreement_sentence(reading)]),
        Section("strict", "How strict raters are", raters.strictness_figures(reading)),
        Section("differ", "Disagreements", [gaps] if gaps.rows else []),
    )


def all_sections(reading: Reading) -> list[Section]:
    others: list[Table | Chart] = [
        Shown(reading, view).table() for view in choices(reading) if view != "provisional"
    ]
    return [
        *ranking_sections(reading),
        *_filled(Section("other-rankings", "Other rankings", others)),
        *analysis_sections(reading),
        *agreement_sections(reading),
    ]


def figures_of(sections: list[Section]) -> list[Table | Chart]:
    return [figure for section in sections for figure in section.figures]


def _filled(*sections: Section) -> list[Section]:
    return [section for section in sections if section.figures or section.says]


def _post_editing(reading: Reading) -> Iterator[Section]:
    missing, frequent = reading.data["edits"]["missing_segmenter"], postediting.frequent_table(reading)
    figures: list[Table | Chart] = [
        postediting.operations_table(reading),
        postediting.beside_hter_table(reading),
    ]
    yield Section("edits", "Edits", figures, [f"There is no segmented HTER. {missing}"] if missing else [])
    yield _metrics(reading)
    yield Section("effort", "Speed", speed.speed_figures(reading), [speed.speed_sentence(reading)])
    yield Section("often", "Frequent edits", [frequent] if frequent.rows else [])


def _mqm(reading: Reading) -> Iterator[Section]:
    errors = Errors(reading)
    if errors.kinds:
        yield Section(
            "errors",
            "Errors",
            [errors.gap_chart(), errors.totals()],
            list(filter(None, [cap_sentence(reading)])),
        )
        strengths = (
            [errors.strengths()] if len(errors.machines) > 1 and errors.points[errors.machines].any() else []
        )
        scores = errors.by_system("system-scores", "Penalty per segment, by system", errors.points, 2)
        counts = errors.by_system("system-counts", "Number of errors, by system", errors.counts, 0)
        yield Section("systems", "Systems", [errors.parts(), *strengths, scores, counts])
    yield Section(
        "passing",
        "Per 1,000 words",
        [errors.per_words()],
        [] if errors.kinds else ["No error has been marked."],
    )
    if reading.ranking["pairs"] and not reading.group:
        yield _stability(reading.stability)
    yield _metrics(reading)


def _scale(reading: Reading) -> Iterator[Section]:
    yield Section("ratings", "Ratings", [texts.values_table(reading)])
    if reading.data.get("errors", {}).get("kinds"):
        errors = Errors(reading)
        yield Section("errors", "Errors", [errors.severity_counts()])
    yield _metrics(reading)


def _metrics(reading: Reading) -> Section:
    job, figures = reading.metrics, []
    if job and job.state == Job.State.WORKING:
        says = ["BLEU and chrF are being computed. They will appear here."]
    elif job and job.state == Job.State.FAILED:
        says = [f"BLEU and chrF could not be computed. {job.error}"]
    elif job and job.result["outputs"]:
        figures, says = (
            [postediting.metrics_table(reading, job.result)],
            postediting.reversals(reading, job.result),
        )
    else:
        says = [
            "BLEU and chrF need a reference. Upload one under the project's Files, as the output of a human system."
        ]
    return Section("references", "BLEU and chrF", [*figures], says)


def _stability(job: Job | None) -> Section:
    says = [
        "Would another Major weight give a firmer ranking? This study resamples the ratings under each from 1 to 10."
    ]
    if job and job.state != Job.State.READY:
        says.append(f"It failed. {job.error}" if job.error else "It is running, and will appear here.")
    return Section(
        "weights", "Weight stability", stability_figures(job.result) if job and job.result else [], says
    )
