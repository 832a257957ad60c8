"""Agreement between raters, and how strict each one is."""

from typing import Any, NamedTuple

from django.urls import reverse

from annotations.models.campaigns import Campaign
from annotations.models.reports import Report
from annotations.protocols import PROTOCOLS
from annotations.results.figures.charts import bar_chart
from annotations.results.figures.svg import Chart
from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.present.verdict import counted
from annotations.results.stored import StoredReport

MOST_BARS = 40


class Figure(NamedTuple):
    key: str
    label: str
    meaning: str
    places: int = 2

    @property
    def headline(self) -> bool:
        return self.key in ("alpha", "pearson", "kendall", "span_f1")


def agreement_figures(reading: StoredReport) -> list[Figure]:
    """Those that are defined for the campaign's protocol."""
    protocol = reading.protocol
    found = [
        Figure(
            "alpha", "Alpha", "Krippendorff's interval alpha on segment scores: 1 is perfect, 0 is chance"
        ),
        Figure("alpha_z_scored", "Alpha, z-scored", "The same after correcting for how strict each rater is"),
        Figure("pearson", "Pearson", "Mean over pairs of raters, on the items that they share"),
        Figure("kendall", "Kendall", "Tau-b, likewise"),
    ]
    if protocol.marks_spans:
        found.append(
            Figure("span_f1", "Span F1", "Overlap of the marked target characters, whatever the category")
        )
    if protocol.measure == "errors" or protocol.scale == (0, 6):
        bins = "value" if protocol.scale else "bin (up to 0, 5, 10, 15, 20, 24.99, and above)"
        found.append(
            Figure("raw", "Raw agreement", f"The share of items that two raters put in the same {bins}")
        )
        found.append(Figure("kappa", "Kappa", "Cohen's: the same beyond chance"))
    if protocol.edits_text:
        found.append(
            Figure("ter", "TER between editors", "Edits per 100 tokens from one's post-edit to another's", 1)
        )
    return found


def agreement_sentence(reading: StoredReport) -> str:
    agreement = reading.data["agreement"]
    if not agreement["items"]:
        return (
            "No translation has two independent judgements, so agreement is undefined. It needs a campaign "
            "with several raters an item, or with an overlap."
        )
    items = counted(agreement["items"], "translation")
    if agreement["alpha"] is None:
        return f"Every rating of the {items} with several judgements is the same, so alpha is undefined."
    corrected = agreement["alpha_z_scored"]
    more = "" if corrected is None else f", and {corrected:.2f} after correcting for how strict each rater is"
    return f"On the {items} with several judgements, alpha is {agreement['alpha']:.2f}{more}."


def agreement_tables(reading: StoredReport) -> list[Table | Chart]:
    agreement, figures = reading.data["agreement"], agreement_figures(reading)
    if not agreement["items"]:
        return []
    rows = [[figure.label, Cell(agreement[figure.key], css="strong"), figure.meaning] for figure in figures]
    note = "Over independent judgements only: no reviews, no prefilled work, and a reused judgement once."
    if agreement.get("ter_pairs"):
        note += f" The TER is from {counted(agreement['ter_pairs'], 'pair')} of post-edits, both ways round."
    overall = Table(
        "agreement",
        "Agreement over all raters",
        [Column("Figure"), Column("Value", 3), Column("Meaning")],
        rows,
        note,
    )
    figures = [figure for figure in figures if figure.key != "alpha_z_scored"]
    pairs = reading.details["rater_pairs"]
    by_pair = [
        [
            reading.rater_name(pair["a"]),
            reading.rater_name(pair["b"]),
            Cell(pair["items"], reading.link(rater=[pair["a"], pair["b"]], sort="disagreement")),
            *(pair[figure.key] for figure in figures),
        ]
        for pair in pairs
    ]
    columns = [
        Column("Rater"),
        Column("With"),
        Column("Items", 0),
        *(Column(f.label, f.places) for f in figures),
    ]
    note = f"The {len(pairs):,} of {agreement['rater_pairs']:,} pairs that share most items."
    cut = len(pairs) < agreement["rater_pairs"]
    return [
        overall,
        Table("rater-pairs", "Agreement by pair of raters", columns, by_pair, note if cut else "", limit=50),
    ]


def campaigns_table(campaign: Campaign) -> Table:
    """Agreement in each of the project's campaigns that has any, as Freitag et al. set MQM beside SQM."""
    reports = Report.objects.filter(campaign__project=campaign.project_id).order_by("campaign", "revision")
    stored = reports.values_list("campaign", "campaign__name", "campaign__protocol", "data__agreement")
    latest: dict[int, list[Any]] = {pk: rest for pk, *rest in stored}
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
            *map(found.get, figures),
        ]
        for pk, (name, protocol, found) in latest.items()
        if found["items"]
    ]
    note = (
        "From each campaign's latest report. MQM scores are put in seven bins, to match SQM's seven values."
    )
    columns = [Column("Campaign"), Column("Protocol"), *figures.values()]
    return Table("campaigns", "Agreement in the project's campaigns", columns, rows, note)


def strictness_figures(reading: StoredReport) -> list[Table | Chart]:
    found, name = reading.details["strictness"], reading.protocol.score_name
    raters = sorted(
        zip(found["raters"], found["means"], strict=True), key=lambda one: -(one[0]["ratio"] or 0)
    )
    if not raters:
        return []
    rows = [
        [
            Cell(reading.rater_name(one["rater"]), reading.link(rater=one["rater"])),
            one["ratings"],
            one["mean"],
            Cell(one["ratio"], css="strong"),
            *(
                Cell(value, reading.link(rater=one["rater"], category=category))
                for category, mean, overall in zip(found["categories"], means, found["overall"], strict=True)
                for value in (mean, mean / overall)
            ),
        ]
        for one, means in raters
    ]
    columns = [
        Column("Rater"),
        Column("Ratings", 0),
        *(Column(label, 2, group=name) for label in ("Mean", "Ratio")),
    ]
    columns += [
        Column(label, 2, group=category) for category in found["categories"] for label in ("Mean", "Ratio")
    ]
    above = "stricter" if reading.protocol.lower_is_better else "more lenient"
    note = f"The ratio is to the mean of all ratings: above 1 is {above}. It also reflects the texts given."
    title = "Each rater against the mean"
    table = Table("raters", title, columns, rows, note, limit=50)
    if not 1 < len(raters) <= MOST_BARS:
        return [table]
    off = {"Off the mean": [None if one["ratio"] is None else 100 * (one["ratio"] - 1) for one, _ in raters]}
    axis = f"Mean {name}, percent above or below the mean of all ratings"
    return [bar_chart("raters-bars", title, [row[0].value for row in rows], off, axis, stacked=False), table]


def disagreement_table(reading: StoredReport) -> Table:
    rows = [
        [
            reading.label(gap["system"]),
            Cell(gap["position"] + 1, reading.link(gap["system"], segment=gap["segment"])),
            reading.rater_name(gap["judgements"][0]["rater"]),
            gap["low"],
            reading.rater_name(gap["judgements"][-1]["rater"]),
            gap["high"],
        ]
        for gap in reading.details["disagreements"]
    ]
    columns = [Column("System"), Column("Segment", 0)]
    for end in ("Lowest", "Highest"):
        columns += [Column("Rater", group=end), Column(reading.protocol.score_name, 1, group=end)]
    return Table("disagreements", "Where raters differ most", columns, rows, folded=True)
