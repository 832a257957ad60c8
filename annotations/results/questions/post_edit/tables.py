"""Mayor et al.'s Table 1, and what else post-edits show."""

from typing import Any

from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.questions.post_edit.edits import COUNTS, EditMeasure
from annotations.results.schema import EditCounts, FrequentEdit, required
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
                getattr(counts, key),
                report.link(output=part.output, operation=key[:-1]) if key in EditMeasure.filters else "",
            )
            for key in COUNTS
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
    hter = [_hter(pooled_counts(report, system)) for system in range(len(report.versions))]
    unedited = [Cell(edits.unedited[n], report.link(n, max_score=0) if scored else "") for n in report.order]
    columns = [
        report.system_column(),
        Column("HTER", 2, report.linked(hter, sort="worst" if scored else "")),
        Column("Weighted HTER", 2, [edits.weighted[n] for n in report.order]),
        Column("Left unedited", 1, unedited, percent=True),
    ]
    note = f"Weighted HTER prices the same edits by the scoring profile's costs. {edits.weighted_signature}"
    return Table("weighted", "Weighted HTER, and segments left unedited", columns, note=note)


def frequent_table(report: StoredReport) -> Table:
    found = required(report.details.frequent)
    edits = found.edits

    def link(edit: FrequentEdit, system: int | None = None) -> str:
        return report.link(system, operation=edit.operation, q=edit.before or edit.after)

    columns = [
        Column("Operation", values=[one.operation.capitalize() for one in edits]),
        Column("Translation", values=[one.before for one in edits]),
        Column("Post-edit", values=["" if one.operation == "shift" else one.after for one in edits]),
        Column("Times", 0, [Cell(sum(one.counts), link(one), "strong") for one in edits]),
    ]
    for n in report.order if len(report.order) > 1 else []:
        cells = [Cell(one.counts[n], link(one, n) if one.counts[n] else "") for one in edits]
        columns.append(Column(report.label(n), 0, cells))
    note = f"Counted in a random {found.sampled:,} of the {found.edited:,} post-edits that changed anything."
    note = note if found.sampled < found.edited else ""
    return Table("frequent", "The most frequent edits", columns, note=note, limit=20)
