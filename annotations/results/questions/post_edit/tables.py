"""Mayor et al.'s Table 1, and what else post-edits show."""

from functools import partial
from typing import Any

from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.questions.post_edit.measure import COUNTS, EditMeasure
from annotations.results.schema import EditCounts, required
from annotations.results.stored import StoredReport
from scoring.ter.score import rate

LABELS = ("Ins", "Del", "Sub", "Shifts", "Tokens shifted", "Edits", "Tokens")


def pooled_counts(report: StoredReport, system: int, variant: int = 0) -> EditCounts:
    """Of a version's outputs together."""
    counts = [required(report.data.edits).variants[variant].counts[pk] for pk in report.outputs(system)]
    return EditCounts(**{name: sum(getattr(one, name) for one in counts) for name in COUNTS})


def _hter(counts: EditCounts) -> float | None:
    return rate(counts.edits, counts.tokens)


def operations_table(report: StoredReport, scored: bool) -> Table:
    """Table 1: by system, way of counting and test set, with the mean over test sets."""
    variants = required(report.data.edits).variants
    rows: list[list[Any]] = []
    rules = []
    for system in report.order:
        rules.append(len(rows))
        for variant in sorted(range(len(variants)), key=lambda n: variants[n].tokenizer == "morphemes"):
            rows += _operation_rows(report, system, variant, scored)
    whole = all(
        value == int(value) for one in variants for own in one.counts.values() for value in vars(own).values()
    )
    columns = [Column("System"), Column("Tokens as"), Column("Test set")]
    columns += [*(Column(label, 0 if whole else 1) for label in LABELS), Column("HTER", 2)]
    if len(report.test_sets) > 1:
        columns += [Column("Mean", 2), Column("Pooled", 2)]
    notes = ["Operations are named from the editor's side: a deletion is a token that the editor removed."]
    if len(variants) > 1:
        notes.append("Segmented HTER counts a stem and its ending as two tokens.")
    if not whole:
        notes.append("Counts are averaged over the editors of a segment.")
    notes.append("; ".join(variant.signature for variant in variants))
    rows = [row[: len(columns)] for row in rows]
    return Table("operations", "HTER by operation", columns, rows, " ".join(notes), rules[1:])


def _operation_rows(report: StoredReport, system: int, variant: int, scored: bool) -> list[list[Any]]:
    found = required(report.data.edits).variants[variant]
    name = {"words": "Normal", "morphemes": "Segmented"}.get(found.tokenizer, found.tokenizer.capitalize())
    rows, rates = [], []
    for part in report.versions[system].test_sets:
        counts = found.counts[part.output]
        rates.append(_hter(counts))
        cells = [
            Cell(
                value,
                report.link(output=part.output, operation=key[:-1]) if key in EditMeasure.filters else "",
            )
            for key, value in vars(counts).items()
        ]
        score = Cell(rates[-1], report.link(output=part.output, sort="worst" if scored else ""), "strong")
        rows.append([report.name(system), name, part.name, *cells, score, "", ""])
    known = [one for one in rates if one is not None]
    mean = sum(known) / len(known) if known else None
    rows[0][-2:] = Cell(mean, css="strong"), _hter(pooled_counts(report, system, variant))
    return rows


def beside_hter_table(report: StoredReport, scored: bool) -> Table:
    """The explorer sorts and filters by the protocol's score, so such links need HTER to be `scored`."""
    edits = required(report.data.edits)
    rows = [
        [
            report.name(system),
            Cell(_hter(pooled_counts(report, system)), report.link(system, sort="worst" if scored else "")),
            edits.weighted[system],
            Cell(edits.unedited[system], report.link(system, max_score=0) if scored else ""),
        ]
        for system in report.order
    ]
    columns = [
        Column("System"),
        Column("HTER", 2),
        Column("Weighted HTER", 2),
        Column("Left unedited", 1, True),
    ]
    note = f"Weighted HTER prices the same edits by the scoring profile's costs. {edits.weighted_signature}"
    return Table("weighted", "Weighted HTER, and segments left unedited", columns, rows, note)


def frequent_table(report: StoredReport) -> Table:
    found = required(report.details.frequent)
    systems = report.order if len(report.order) > 1 else []
    rows = []
    for operation, before, after, counts in found.edits:
        link = partial(report.link, operation=operation, q=before or after)
        rows.append(
            [
                operation.capitalize(),
                before,
                "" if operation == "shift" else after,
                Cell(sum(counts), link(), "strong"),
                *(Cell(counts[system], link(system) if counts[system] else "") for system in systems),
            ]
        )
    columns = [Column("Operation"), Column("Translation"), Column("Post-edit"), Column("Times", 0)]
    columns += [Column(report.label(system), 0) for system in systems]
    sampled = (
        f"Counted in a random {found.sampled:,} of the {found.edited:,} post-edits that changed anything."
    )
    return Table(
        "frequent",
        "The most frequent edits",
        columns,
        rows,
        sampled if found.sampled < found.edited else "",
        limit=20,
    )
