"""The paragraph that says how a report's figures were made."""

from annotations.reports.figures.verdict import counted
from annotations.reports.reading import Data, Reading
from scoring.resampling import DRAWS, TRIALS


def method(reading: Reading) -> str:
    campaign, data, ranking = reading.campaign, reading.data, reading.ranking
    judgements = sum(contender["judgements"] for contender in reading.contenders)
    shown = {"source": "the source", "reference": "a reference", "both": "the source and a reference"}[
        campaign.shows
    ]
    origin = (
        "were imported"
        if campaign.imported
        else f"were made against {shown}, by raters who were not told the system"
    )
    sentences = [
        f"{counted(len(reading.contenders), 'translation')} of {', '.join(reading.test_sets.values())} "
        f"({campaign.source_language} to {campaign.target_language}) got {counted(judgements, 'judgement')} from "
        f"{counted(data['raters'], 'rater')}{f' of the group {reading.group}' * bool(reading.group)}.",
        f"The judgements {origin}.",
        _score(reading),
    ]
    if any(contender["reused"] for contender in reading.contenders):
        sentences.append(
            "A judgement was reused where the same text recurred; the ranking gives each system's share."
        )
    if any(contender["reviewed"] for contender in reading.contenders):
        sentences.append("Where a judgement was reviewed, the reviewer's counts.")
    sentences.append(f"Intervals are 95% studentised bootstrap intervals from {DRAWS:,} seeded resamples.")
    if ranking["pairs"]:
        sentences.append(
            f"Completely judged outputs are compared on the {counted(ranking['shared_segments'], 'segment')} that they "
            f"share, by a paired two-sided permutation test over {ranking['units']:,} {ranking['resampled']} with "
            f"{TRIALS:,} trials, at p < 0.05 and with no correction for the number of pairs. Where two had different "
            "raters, the difference must also hold after z-scoring by rater."
        )
    sentences.append(f"Signature: {data['signature']}|{ranking['signature']}")
    return " ".join(sentences)


def _score(reading: Reading) -> str:
    profile = reading.data["profile"]
    if reading.protocol.measure == "edits":
        return (
            "The score is HTER (Snover et al. 2006), reported as by Mayor et al.: the insertions, deletions, "
            "substitutions and shifts that turn each translation into its post-edit, counted as tercom does, averaged "
            f"over a segment's editors, summed, and given per 100 tokens of the post-edits (tokenizer: {profile['tokenizer']}; "
            f"case {'ignored' if profile['ignore_case'] else 'counts'})."
        )
    if reading.protocol.measure == "errors":
        return (
            "The score is MQM (Freitag et al. 2021): the weights of a rater's errors in a segment are summed, then "
            "averaged over raters and over segments. The first weight that matches an error applies: "
            f"{'; '.join(map(_rule, profile['weights']))}."
        )
    return f"The score is {reading.protocol.score_name} ({reading.protocol.unit}), averaged over raters and then over segments."


def _rule(rule: Data) -> str:
    return f"{' '.join(filter(None, [rule['severity'], rule['category']])) or 'any other'} {rule['weight']:g}"
