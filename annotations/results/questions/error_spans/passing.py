"""MQM as agencies state it: per 1,000 source words, and pass or fail."""

from collections.abc import Iterator
from typing import NamedTuple

from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.stored import Data, StoredReport

STYLES = {"Pass": "better", "Undecided": ""}


class Outcome(NamedTuple):
    # Points per 1,000 source words.
    rate: float | None
    critical: int
    result: str


def outcome(reading: StoredReport, system: int) -> Outcome:
    errors, profile = reading.data["errors"], reading.data["profile"]
    words = errors["words"][system]
    rate = round(1000 * errors["penalties"][system] / words, 9) if words else None
    # A critical error that weighs nothing, such as one in the source, is no fault of the translation.
    kinds = zip(errors["kinds"], errors["weights"], errors["counts"][system], strict=True)
    critical = sum(count for (_, severity), weight, count in kinds if severity == "critical" and weight)
    if critical and profile["fail_on_critical"]:
        return Outcome(rate, critical, "Fail: critical error")
    if rate is None or not reading.contenders[system]["complete"]:
        return Outcome(rate, critical, "Undecided")
    passed = profile["pass_mark"] is None or rate <= profile["pass_mark"]
    return Outcome(rate, critical, "Pass" if passed else "Fail")


def per_characters(reading: StoredReport, system: int) -> float | None:
    """Points per 100 source characters. A final report is never computed again, so it may lack them."""
    rates = reading.data["errors"].get("per_100_characters")
    return rates[system] if rates else None


def passed(reading: StoredReport, system: int) -> bool | None:
    """None where there is nothing to pass, or it is too early to say."""
    result = outcome(reading, system).result if _rules(reading.data["profile"]) else "Undecided"
    return None if result == "Undecided" else result == "Pass"


def passing_sentences(reading: StoredReport) -> Iterator[str]:
    for result, words in ((True, "Passed"), (False, "Failed")):
        if names := [reading.label(n) for n in reading.order if passed(reading, n) is result]:
            yield f"{words} ({_rules(reading.data['profile'])}): {', '.join(names)}."


def per_words_table(reading: StoredReport) -> Table:
    rules, rows = _rules(reading.data["profile"]), []
    for n in reading.order:
        rate, critical, result = outcome(reading, n)
        link = reading.link(n, sort="worst")
        row = [
            reading.name(n),
            Cell(reading.standings[n]["score"], link),
            reading.data["errors"]["words"][n],
            Cell(rate, link, "strong"),
            Cell(per_characters(reading, n), link),
            Cell(critical, reading.link(n, severity="critical") if critical else ""),
        ]
        rows.append([*row, Cell(result, css=STYLES.get(result, "worse"))] if rules else row)
    columns = [
        Column("System"),
        Column("Per segment", 2),
        Column("Source words", 0),
        Column("Per 1,000 words", 1),
        Column("Per 100 characters", 2),
        Column("Critical errors", 0),
    ]
    if rules:
        columns.append(Column("Result"))
    note = f"To pass: {rules}." if rules else "No pass mark is set."
    return Table("per-words", "Penalty per 1,000 source words", columns, rows, f"Lower is better. {note}")


def _rules(profile: Data) -> str:
    rules = []
    if profile["pass_mark"] is not None:
        rules.append(f"at most {profile['pass_mark']:g} points per 1,000 words")
    if profile["fail_on_critical"]:
        rules.append("no critical error")
    return " and ".join(rules)
