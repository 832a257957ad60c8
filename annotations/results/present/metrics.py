"""Mayor et al.'s Table 2: the human score beside BLEU and chrF."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

from annotations.models.jobs import JobState
from annotations.results.figures.numbers import counted
from annotations.results.figures.section import Section
from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.schema import MetricsResult, OutputScore, ReferenceMetrics
from annotations.results.stored import StoredReport

MOST_REVERSALS = 4


class _Measured(NamedTuple):
    """One version on one test set."""

    system: int
    output: OutputScore
    metrics: ReferenceMetrics


def metrics_section(report: StoredReport) -> Section:
    job, metrics = report.row.metrics_job, report.metrics
    parts: list[str | Table]
    if job and job.state == JobState.WORKING:
        parts = ["BLEU and chrF are being computed. They will appear here."]
    elif job and job.state == JobState.FAILED:
        parts = [f"BLEU and chrF could not be computed. {job.error}"]
    elif metrics and metrics.outputs:
        parts = [*_reversals(report, metrics), _table(report, metrics)]
    else:
        parts = ["They need a reference. Upload one under the project's Files, as a human system's output."]
    return Section("references", "BLEU and chrF", *parts)


def _table(report: StoredReport, metrics: MetricsResult) -> Table:
    rows: list[list[Any]] = []
    rules, signatures, name = [], set(), report.protocol.score_name
    for test_set, parts in _by_test_set(report, metrics):
        rules.append(len(rows))
        for system, part, found in parts:
            figures = [
                value for own in (found.whole, found.sample) for value in (own.bleu, own.chrf, own.segments)
            ]
            score = Cell(part.score, report.link(output=part.output), "strong")
            rows.append([report.name(system), test_set, score, *figures])
            signatures |= {f"BLEU|{found.signatures['bleu']}", f"chrF2|{found.signatures['chrf']}"}
    sampled = any(found.whole != found.sample for found in metrics.outputs.values())
    columns = [Column("System"), Column("Test set", only="" if len(rules) > 1 else "csv"), Column(name, 2)]
    for scope, only in (("Whole test set", ""), ("Sample", "" if sampled else "csv")):
        labels = (("BLEU", 2), ("chrF", 2), ("Segments", 0))
        columns += [Column(label, places, group=scope, only=only) for label, places in labels]
    note = (
        f"For {name} {report.direction}; for BLEU and chrF higher is better. "
        f"References: {', '.join(metrics.references)}. {'; '.join(sorted(signatures))}"
    )
    return Table("metrics", f"{name} beside BLEU and chrF", columns, rows, note, rules[1:])


def _reversals(report: StoredReport, metrics: MetricsResult) -> list[str]:
    """Where BLEU or chrF puts two complete systems in the opposite order to people."""
    sign, found = -1 if report.protocol.lower_is_better else 1, []
    for test_set, parts in _by_test_set(report, metrics):
        ready = [
            one for one in parts if report.versions[one.system].complete and one.output.score is not None
        ]
        ready.sort(key=lambda one: -sign * (one.output.score or 0))
        pairs = [(a, b) for a, b in combinations(ready, 2) if a.output.score != b.output.score]
        for metric, name in (("bleu", "BLEU"), ("chrf", "chrF")):
            for scope, where in (("whole", f"all of {test_set}"), ("sample", f"the sample of {test_set}")):
                if scope == "sample" and all(one.metrics.whole == one.metrics.sample for one in ready):
                    continue
                turned = [
                    f"{report.label(b.system)} above {report.label(a.system)}"
                    for a, b in pairs
                    if (getattr(getattr(a.metrics, scope), metric) or 0)
                    < (getattr(getattr(b.metrics, scope), metric) or 0)
                ]
                if turned:
                    claim = f"On {where}, {name} contradicts {report.protocol.score_name}"
                    found.append(f"{claim}: it puts {_first_few(turned)}.")
    return found


def _first_few(pairs: list[str]) -> str:
    listed, more = ", ".join(pairs[:MOST_REVERSALS]), len(pairs) - MOST_REVERSALS
    return f"{listed}, and {counted(more, 'more pair')}" if more > 0 else listed


def _by_test_set(report: StoredReport, metrics: MetricsResult) -> Iterator[tuple[str, list[_Measured]]]:
    measured = [
        _Measured(system, part, metrics.outputs[part.output])
        for system in report.standings
        for part in report.versions[system].test_sets
        if part.output in metrics.outputs
    ]
    for test_set, name in report.test_sets.items():
        yield name, [one for one in measured if one.output.test_set == test_set]
