"""Agreement between raters, and how strict each one is."""

from django.urls import reverse

from annotations.models.campaigns import Campaign
from annotations.models.reports import Report
from annotations.protocols import PROTOCOLS
from annotations.results.figures.charts import bar_chart
from annotations.results.figures.numbers import counted
from annotations.results.figures.svg import Chart
from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.questions import results_of
from annotations.results.questions.base import AgreementFigure
from annotations.results.schema import (
    OverallAgreement,
    from_json,
)
from annotations.results.stored import StoredReport

MOST_BARS = 40


def agreement_figures(report: StoredReport) -> list[AgreementFigure]:
    """Those that are defined for the campaign's protocol."""
    alpha = "Krippendorff's interval alpha on segment scores: 1 is perfect, 0 is chance"
    return [
        AgreementFigure("alpha", "Alpha", alpha, headline=True),
        AgreementFigure(
            "alpha_z_scored", "Alpha, z-scored", "The same after correcting for how strict each rater is"
        ),
        AgreementFigure(
            "pearson", "Pearson", "Mean over pairs of raters, on the items that they share", headline=True
        ),
        AgreementFigure("kendall", "Kendall", "Tau-b, likewise", headline=True),
        *(figure for question in results_of(report.protocol) for figure in question.agreement_figures()),
    ]


def agreement_sentence(report: StoredReport) -> str:
    agreement = report.data.agreement
    if not agreement.items:
        return (
            "No translation has two independent judgements, so agreement is undefined. It needs a campaign "
            "with several raters an item, or with an overlap."
        )
    items = counted(agreement.items, "translation")
    if agreement.alpha is None:
        return f"Every rating of the {items} with several judgements is the same, so alpha is undefined."
    corrected = agreement.alpha_z_scored
    more = "" if corrected is None else f", and {corrected:.2f} after correcting for how strict each rater is"
    return f"On the {items} with several judgements, alpha is {agreement.alpha:.2f}{more}."


def agreement_tables(report: StoredReport) -> list[Table | Chart]:
    agreement, figures = report.data.agreement, agreement_figures(report)
    if not agreement.items:
        return []
    rows = [
        [figure.label, Cell(getattr(agreement, figure.key), css="strong"), figure.meaning]
        for figure in figures
    ]
    note = "Over independent judgements only: no reviews, no prefilled work, and a reused judgement once."
    if agreement.ter_pairs:
        note += f" The TER is from {counted(agreement.ter_pairs, 'pair')} of post-edits, both ways round."
    overall = Table(
        "agreement",
        "Agreement over all raters",
        [Column("Figure"), Column("Value", 3), Column("Meaning")],
        rows,
        note,
    )
    figures = [figure for figure in figures if figure.key != "alpha_z_scored"]
    pairs = report.details.rater_pairs
    by_pair = [
        [
            report.rater_name(pair.a),
            report.rater_name(pair.b),
            Cell(pair.items, report.link(rater=[pair.a, pair.b], sort="disagreement")),
            *(getattr(pair, figure.key) for figure in figures),
        ]
        for pair in pairs
    ]
    columns = [
        Column("Rater"),
        Column("With"),
        Column("Items", 0),
        *(Column(f.label, f.places) for f in figures),
    ]
    note = f"The {len(pairs):,} of {agreement.rater_pairs:,} pairs that share most items."
    cut = len(pairs) < agreement.rater_pairs
    return [
        overall,
        Table("rater-pairs", "Agreement by pair of raters", columns, by_pair, note if cut else "", limit=50),
    ]


def campaigns_table(campaign: Campaign) -> Table:
    """Agreement in each of the project's campaigns that has any, as Freitag et al. set MQM beside SQM."""
    reports = Report.objects.filter(campaign__project=campaign.project_id).order_by(
        "campaign", "revision", "pk"
    )
    stored = reports.values_list("campaign", "campaign__name", "campaign__protocol", "data__agreement")
    # Only this part is fetched, as a project can have many reports. Version 1 had `ter` only for post-edits.
    latest = {
        pk: (name, protocol, from_json({"ter": None} | found, OverallAgreement))
        for pk, name, protocol, found in stored
    }
    figures = {
        "items": Column("Translations", 0),
        "alpha": Column("Alpha", 2),
        "pearson": Column("Pearson", 2),
    }
    figures |= {"raw": Column("Raw agreement", 2), "kappa": Column("Kappa", 2)}
    rows = [
        [
            Cell(name, reverse("campaign-agreement", args=[pk])),
            PROTOCOLS[protocol].label,
            *(getattr(found, figure) for figure in figures),
        ]
        for pk, (name, protocol, found) in latest.items()
        if found.items
    ]
    note = (
        "From each campaign's latest report. MQM scores are put in seven bins, to match SQM's seven values."
    )
    columns = [Column("Campaign"), Column("Protocol"), *figures.values()]
    return Table("campaigns", "Agreement in the project's campaigns", columns, rows, note)


def strictness_figures(report: StoredReport) -> list[Table | Chart]:
    found, name = report.details.strictness, report.protocol.score_name
    means = dict(zip(found.raters, found.means, strict=True))
    raters = sorted(found.raters, key=lambda one: -(one.ratio or 0))
    if not raters:
        return []
    rows = [
        [
            Cell(report.rater_name(one.rater), report.link(rater=one.rater)),
            one.ratings,
            one.mean,
            Cell(one.ratio, css="strong"),
            *(
                Cell(value, report.link(rater=one.rater, category=category))
                for category, mean, overall in zip(found.categories, means[one], found.overall, strict=True)
                for value in (mean, mean / overall)
            ),
        ]
        for one in raters
    ]
    columns = [
        Column("Rater"),
        Column("Ratings", 0),
        *(Column(label, 2, group=name) for label in ("Mean", "Ratio")),
    ]
    columns += [
        Column(label, 2, group=category) for category in found.categories for label in ("Mean", "Ratio")
    ]
    above = "stricter" if report.protocol.lower_is_better else "more lenient"
    note = f"The ratio is to the mean of all ratings: above 1 is {above}. It also reflects the texts given."
    title = "Each rater against the mean"
    table = Table("raters", title, columns, rows, note, limit=50)
    if not 1 < len(raters) <= MOST_BARS:
        return [table]
    off = {"Off the mean": [None if one.ratio is None else 100 * (one.ratio - 1) for one in raters]}
    axis = f"Mean {name}, percent above or below the mean of all ratings"
    return [
        bar_chart(
            "raters-bars", title, [report.rater_name(one.rater) for one in raters], off, axis, stacked=False
        ),
        table,
    ]


def disagreement_table(report: StoredReport) -> Table:
    rows = [
        [
            report.label(gap.system),
            Cell(gap.position + 1, report.link(gap.system, segment=gap.segment)),
            report.rater_name(gap.judgements[0].rater),
            gap.low,
            report.rater_name(gap.judgements[-1].rater),
            gap.high,
        ]
        for gap in report.details.disagreements
    ]
    columns = [Column("System"), Column("Segment", 0)]
    for end in ("Lowest", "Highest"):
        columns += [Column("Rater", group=end), Column(report.protocol.score_name, 1, group=end)]
    return Table("disagreements", "Where raters differ most", columns, rows, folded=True)
