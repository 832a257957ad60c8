"""The paragraph that says how a report's figures were made."""

from collections.abc import Iterator

from annotations.results.present.verdict import counted
from annotations.results.stored import Data, StoredReport
from scoring.resampling import DRAWS, TRIALS

SHOWN = {"source": "the source", "reference": "a reference", "both": "the source and a reference"}


def method(reading: StoredReport) -> str:
    return " ".join([*_judging(reading), _score(reading), *_testing(reading)])


def _judging(reading: StoredReport) -> Iterator[str]:
    campaign, contenders = reading.campaign, reading.contenders
    outputs = counted(sum(len(contender["test_sets"]) for contender in contenders), "output")
    judgements = counted(sum(contender["judgements"] for contender in contenders), "judgement")
    group = f" of the group {reading.group}" if reading.group else ""
    yield (
        f"The scores of {outputs} on {', '.join(reading.test_sets.values())} "
        f"({campaign.source_language} to {campaign.target_language}) rest on {judgements} by "
        f"{counted(reading.data['raters'], 'rater')}{group}."
    )
    if campaign.imported:
        yield "The judgements were imported."
    else:
        yield f"Raters saw {SHOWN[campaign.shows]}, and were not told the system."
    if any(contender["reused"] for contender in contenders):
        yield "A judgement was reused where the same text recurred; the ranking gives each system's share."
    if any(contender["reviewed"] for contender in contenders):
        yield "Where a judgement was reviewed, the reviewer's counts."


def _score(reading: StoredReport) -> str:
    profile, protocol = reading.data["profile"], reading.protocol
    if protocol.measure == "edits":
        return (
            "The score is HTER (Snover et al. 2006): the insertions, deletions, substitutions and shifts "
            "that turn each translation into its post-edit, counted as tercom does, averaged over a "
            "segment's editors, summed, and given per 100 tokens of the post-edits "
            f"(tokenizer: {profile['tokenizer']}; case {'ignored' if profile['ignore_case'] else 'counts'})."
        )
    if protocol.measure == "errors":
        return (
            "The score is MQM (Freitag et al. 2021): the weights of a rater's errors in a segment are "
            "summed, then averaged over raters and over segments. The first weight that matches an error "
            f"applies: {'; '.join(map(_rule, profile['weights']))}."
        )
    return f"The score is {protocol.score_name} ({protocol.unit}), averaged over raters, then over segments."


def _rule(rule: Data) -> str:
    return f"{' '.join(filter(None, [rule['severity'], rule['category']])) or 'any other'} {rule['weight']:g}"


def _testing(reading: StoredReport) -> Iterator[str]:
    ranking = reading.ranking
    yield f"Intervals are 95% studentised bootstrap intervals from {DRAWS:,} seeded resamples."
    if ranking["pairs"]:
        yield (
            f"Completely judged outputs are compared on the {counted(ranking['shared_segments'], 'segment')} "
            f"that they share, by a paired two-sided permutation test over {ranking['units']:,} "
            f"{ranking['resampled']} with {TRIALS:,} trials, at p < 0.05 and with no correction for the "
            "number of pairs. Where two had different raters, the difference must also hold after "
            "z-scoring by rater."
        )
    yield f"Signature: {reading.data['signature']}|{ranking['signature']}"
