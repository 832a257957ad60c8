"""Mayor et al.'s two tables, and what else post-edits show."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any

from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.present.causes import OPERATIONS
from annotations.results.present.verdict import counted
from annotations.results.stored import Data, StoredReport
from scoring.ter.score import rate

LABELS = ("Ins", "Del", "Sub", "Shifts", "Tokens shifted", "Edits", "Tokens")
MOST_REVERSALS = 4


def operations_table(reading: StoredReport) -> Table:
    """Table 1: by system, way of counting and test set, with the mean over test sets."""
    variants = reading.data["edits"]["variants"]
    rows: list[list[Any]] = []
    rules = []
    for system in reading.order:
        rules.append(len(rows))
        for variant in sorted(range(len(variants)), key=lambda n: variants[n]["tokenizer"] == "morphemes"):
            rows += _operation_rows(reading, system, variant)
    whole = all(value == int(value) for one in variants for row in one["counts"].values() for value in row)
    columns = [Column("System"), Column("Tokens as"), Column("Test set")]
    columns += [*(Column(label, 0 if whole else 1) for label in LABELS), Column("HTER", 2)]
    if len(reading.test_sets) > 1:
        columns += [Column("Mean", 2), Column("Pooled", 2)]
    notes = ["Operations are named from the editor's side: a deletion is a token that the editor removed."]
    if len(variants) > 1:
        notes.append("Segmented HTER counts a stem and its ending as two tokens.")
    if not whole:
        notes.append("Counts are averaged over the editors of a segment.")
    notes.append("; ".join(variant["signature"] for variant in variants))
    rows = [row[: len(columns)] for row in rows]
    return Table("operations", "HTER by operation", columns, rows, " ".join(notes), rules[1:])


def _operation_rows(reading: StoredReport, system: int, variant: int) -> list[list[Any]]:
    tokenizer = reading.data["edits"]["variants"][variant]["tokenizer"]
    name = {"words": "Normal", "morphemes": "Segmented"}.get(tokenizer, tokenizer.capitalize())
    rows, rates = [], []
    for part in reading.contenders[system]["test_sets"]:
        counts = reading.counts([part["output"]], variant)
        rates.append(rate(counts["edits"], counts["tokens"]))
        cells = [
            Cell(value, reading.link(output=part["output"], operation=key[:-1]) if key in OPERATIONS else "")
            for key, value in counts.items()
        ]
        score = Cell(rates[-1], reading.link(output=part["output"], sort="worst"), "strong")
        rows.append([reading.name(system), name, part["name"], *cells, score, "", ""])
    pooled = reading.counts(reading.outputs(system), variant)
    known = [one for one in rates if one is not None]
    mean = sum(known) / len(known) if known else None
    rows[0][-2:] = Cell(mean, css="strong"), rate(pooled["edits"], pooled["tokens"])
    return rows


def beside_hter_table(reading: StoredReport) -> Table:
    edits = reading.data["edits"]
    rows = [
        [
            reading.name(system),
            Cell(reading.standings[system]["score"], reading.link(system, sort="worst")),
            edits["weighted"][system],
            Cell(edits["unedited"][system], reading.link(system, max_score=0)),
        ]
        for system in reading.order
    ]
    columns = [
        Column("System"),
        Column("HTER", 2),
        Column("Weighted HTER", 2),
        Column("Left unedited", 1, True),
    ]
    note = (
        f"Weighted HTER prices the same edits by the scoring profile's costs. {edits['weighted_signature']}"
    )
    return Table("weighted", "Weighted HTER, and segments left unedited", columns, rows, note)


def frequent_table(reading: StoredReport) -> Table:
    found = reading.details["frequent"]
    systems = reading.order if len(reading.order) > 1 else []
    rows = []
    for operation, before, after, counts in found["edits"]:
        link = partial(reading.link, operation=operation, q=before or after)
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
    columns += [Column(reading.label(system), 0) for system in systems]
    sampled = (
        f"Counted in a random {found['from']:,} of the {found['of']:,} post-edits that changed anything."
    )
    return Table(
        "frequent",
        "The most frequent edits",
        columns,
        rows,
        sampled if found["from"] < found["of"] else "",
        limit=20,
    )


def metrics_table(reading: StoredReport, metrics: Data) -> Table:
    """Table 2: the human score beside BLEU and chrF."""
    rows: list[list[Any]] = []
    rules, signatures, name = [], set(), reading.protocol.score_name
    for test_set, parts in _by_test_set(reading, metrics):
        rules.append(len(rows))
        for system, part, found in parts:
            figures = [
                found[scope][key] for scope in ("whole", "sample") for key in ("bleu", "chrf", "segments")
            ]
            score = Cell(part["score"], reading.link(output=part["output"]), "strong")
            rows.append([reading.name(system), test_set, score, *figures])
            signatures |= {f"BLEU|{found['signatures']['bleu']}", f"chrF2|{found['signatures']['chrf']}"}
    sampled = any(found["whole"] != found["sample"] for found in metrics["outputs"].values())
    columns = [Column("System"), Column("Test set", only="" if len(rules) > 1 else "csv"), Column(name, 2)]
    for scope, only in (("Whole test set", ""), ("Sample", "" if sampled else "csv")):
        labels = (("BLEU", 2), ("chrF", 2), ("Segments", 0))
        columns += [Column(label, places, group=scope, only=only) for label, places in labels]
    note = (
        f"For {name} {reading.direction}; for BLEU and chrF higher is better. "
        f"References: {', '.join(metrics['references'])}. {'; '.join(sorted(signatures))}"
    )
    return Table("metrics", f"{name} beside BLEU and chrF", columns, rows, note, rules[1:])


def reversals(reading: StoredReport, metrics: Data) -> list[str]:
    """Where BLEU or chrF puts two complete systems in the opposite order to people."""
    sign, found = -1 if reading.protocol.lower_is_better else 1, []
    for test_set, parts in _by_test_set(reading, metrics):
        ready = [
            one for one in parts if reading.contenders[one[0]]["complete"] and one[1]["score"] is not None
        ]
        ready.sort(key=lambda one: -sign * one[1]["score"])
        pairs = [(a, b) for a, b in combinations(ready, 2) if a[1]["score"] != b[1]["score"]]
        for metric, name in (("bleu", "BLEU"), ("chrf", "chrF")):
            for scope, where in (("whole", f"all of {test_set}"), ("sample", f"the sample of {test_set}")):
                if scope == "sample" and all(one[2]["whole"] == one[2]["sample"] for one in ready):
                    continue
                turned = [
                    f"{reading.label(b[0])} above {reading.label(a[0])}"
                    for a, b in pairs
                    if (a[2][scope][metric] or 0) < (b[2][scope][metric] or 0)
                ]
                if turned:
                    claim = f"On {where}, {name} contradicts {reading.protocol.score_name}"
                    found.append(f"{claim}: it puts {_first_few(turned)}.")
    return found


def _first_few(pairs: list[str]) -> str:
    listed, more = ", ".join(pairs[:MOST_REVERSALS]), len(pairs) - MOST_REVERSALS
    return f"{listed}, and {counted(more, 'more pair')}" if more > 0 else listed


def _by_test_set(reading: StoredReport, metrics: Data) -> Iterator[tuple[str, list[tuple[int, Data, Data]]]]:
    """For each test set: (system, its part there, its metrics)."""
    for test_set, name in reading.test_sets.items():
        yield (
            name,
            [
                (system, part, metrics["outputs"][str(part["output"])])
                for system in reading.standings
                for part in reading.contenders[system]["test_sets"]
                if part["test_set"] == test_set and str(part["output"]) in metrics["outputs"]
            ],
        )
