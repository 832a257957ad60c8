"""The paragraph that says how a report's figures were made."""

from collections.abc import Iterator

from annotations.results.figures.numbers import counted
from annotations.results.questions import results_of
from annotations.results.stored import StoredReport
from scoring.resampling import DRAWS, TRIALS

SHOWN = {"source": "the source", "reference": "a reference", "both": "the source and a reference"}


def method(report: StoredReport) -> str:
    return " ".join([*_judging(report), results_of(report.protocol)[0].method(report), *_testing(report)])


def _judging(report: StoredReport) -> Iterator[str]:
    campaign, versions = report.campaign, report.versions
    outputs = counted(sum(len(version.test_sets) for version in versions), "output")
    judgements = counted(sum(version.judgements for version in versions), "judgement")
    group = f" of the group {report.group}" if report.group else ""
    yield (
        f"The scores of {outputs} on {', '.join(report.test_sets.values())} "
        f"({campaign.source_language} to {campaign.target_language}) rest on {judgements} by "
        f"{counted(report.data.raters, 'rater')}{group}."
    )
    if campaign.imported:
        yield "The judgements were imported."
    else:
        yield f"Raters saw {SHOWN[campaign.shows]}, and were not told the system."
    if any(version.reused for version in versions):
        yield "A judgement was reused where the same text recurred; the ranking gives each system's share."
    if any(version.reviewed for version in versions):
        yield "Where a judgement was reviewed, the reviewer's counts."


def _testing(report: StoredReport) -> Iterator[str]:
    ranking = report.ranking
    yield f"Intervals are 95% studentised bootstrap intervals from {DRAWS:,} seeded resamples."
    if ranking.pairs:
        yield (
            f"Completely judged outputs are compared on the {counted(ranking.shared_segments, 'segment')} "
            f"that they share, by a paired two-sided permutation test over {ranking.units:,} "
            f"{ranking.resampled} with {TRIALS:,} trials, at p < 0.05 and with no correction for the "
            "number of pairs. Where two had different raters, the difference must also hold after "
            "z-scoring by rater."
        )
    yield f"Signature: {report.data.signature}|{ranking.signature}"
