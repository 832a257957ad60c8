"""MQM as agencies state it: per 1,000 source words, and pass or fail."""

import numpy as np

from annotations.reports.basis import listed
from annotations.reports.reading import Data, Reading
from annotations.reports.tables import Cell, Column, Table
from scoring.arrays import divide, settled


def per_words_table(reading: Reading) -> Table:
    errors, profile = reading.data["errors"], reading.data["profile"]
    rates = listed(settled(divide(1000 * np.array(errors["penalties"]), errors["words"])))
    # A critical error that weighs nothing, such as one in the source, is no fault of the translation.
    critical = [n for n, kind in enumerate(errors["kinds"]) if kind[1] == "critical" and errors["weights"][n]]
    rules = []
    if profile["pass_mark"] is not None:
        rules.append(f"at most {profile['pass_mark']:g} points per 1,000 words")
    if profile["fail_on_critical"]:
        rules.append("no critical error")
    rows = []
    for n in reading.order:
        count = sum(errors["counts"][n][kind] for kind in critical)
        row = [
            reading.name(n),
            reading.standings[n]["score"],
            errors["words"][n],
            Cell(rates[n], css="strong"),
        ]
        row.append(Cell(count, reading.link(n, severity="critical") if count else ""))
        if rules:
            row.append(_result(profile, rates[n] if reading.contenders[n]["complete"] else None, count))
        rows.append(row)
    columns = [Column("System"), Column("Per segment", 2), Column("Source words", 0)]
    columns += [Column("Per 1,000 words", 1), Column("Critical errors", 0), *[Column("Result")] * bool(rules)]
    note = (
        f"Lower is better. To pass: {' and '.join(rules)}."
        if rules
        else "Lower is better. No pass mark is set."
    )
    return Table("per-words", "Penalty per 1,000 source words", columns, rows, note)


def _result(profile: Data, rate: float | None, critical: int) -> Cell:
    if critical and profile["fail_on_critical"]:
        return Cell("Fail: critical error", css="worse")
    if rate is None:
        return Cell("Undecided")
    passed = profile["pass_mark"] is None or rate <= profile["pass_mark"]
    return Cell("Pass", css="better") if passed else Cell("Fail", css="worse")
