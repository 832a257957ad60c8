"""A ranking in plain words: which system is better, how sure that is, and why."""

from collections.abc import Iterator

from annotations.results.present.causes import causes
from annotations.results.questions.error_spans.passing import passing_sentences
from annotations.results.stored import Data, StoredReport
from scoring.resampling import LEVEL, MIN_DOCUMENTS, MIN_UNITS

MOST_NAMED = 3


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def deciding_p(pair: Data) -> float:
    """With different raters a difference must hold before and after correcting for them."""
    return max(pair["p"], pair["corrected_p"] or 0)


def rounded_up(segments: int) -> int:
    """To two digits, which is all that the estimate is good for."""
    step = 10 ** max(len(str(segments)) - 2, 0)
    return -(-segments // step) * step


def in_words(reading: StoredReport, ranking: Data) -> Data:
    """The verdict is one sentence: its `headline`, then its `grounds`."""
    headline, grounds = _verdict(reading, ranking)
    return {
        "headline": headline,
        "grounds": grounds,
        "findings": list(_findings(reading)) if ranking is reading.ranking else [],
        "cautions": [*_limits(reading, ranking), *_left_out(reading)],
    }


def _verdict(reading: StoredReport, ranking: Data) -> tuple[str, str]:
    field = _field(reading, ranking)
    if len(field) > 1:
        return _contest(reading, ranking, field)
    if not field:
        return _unranked(reading, ranking)
    return _alone(reading, ranking["standings"][0])


def _alone(reading: StoredReport, one: Data) -> tuple[str, str]:
    grounds = f" on {counted(one['segments'], 'segment')}"
    if one["segments"] >= MIN_UNITS and None not in (one["low"], one["high"]):
        grounds = f" (95% interval {one['low']:.2f} to {one['high']:.2f}){grounds}"
    if len(reading.contenders) > 1:
        grounds += "; no other output is ready to compare it with"
    elif not reading.campaign.imported:
        grounds += "; add another system or version to compare it with"
    return (
        f"{reading.label(one['system'])} scores {one['score']:.2f} {reading.protocol.score_name}",
        f"{grounds}.",
    )


def _field(reading: StoredReport, ranking: Data) -> list[int]:
    """Those that the verdict is about: the machine systems, where there are two or more."""
    ranked = [one["system"] for one in ranking["standings"] if one["rank"]]
    machines = [system for system in ranked if not reading.is_human(system)]
    return machines if len(machines) > 1 else ranked


def _unranked(reading: StoredReport, ranking: Data) -> tuple[str, str]:
    ready = [one for one in ranking["standings"] if one["complete"]]
    if not reading.order:
        return "Nothing has been judged yet", "."
    if not ready:
        return "No output is completely judged yet", ", so there is no ranking."
    if all(one["score"] is None for one in ready):
        return "HTER is undefined", ": the post-edits have no tokens."
    return "The outputs cannot be ranked", ": no judged segment is common to all of them."


def _contest(reading: StoredReport, ranking: Data, field: list[int]) -> tuple[str, str]:
    pairs = [pair for pair in ranking["pairs"] if pair["better"] == field[0] and pair["worse"] in field]
    open_pairs = [pair for pair in pairs if not pair["significant"]]
    pair = (open_pairs or pairs)[0]
    best, other = reading.label(pair["better"]), reading.label(pair["worse"])
    apart = any(map(reading.is_human, reading.order)) and not any(map(reading.is_human, field))
    rivals = f"the {len(field)} {'machine systems' if apart else 'systems'}"
    if not open_pairs and len(field) == 2:
        return f"{best} is better than {other}", f" ({_evidence(pair)})."
    if not open_pairs:
        return f"{best} is the best of {rivals}", f", ahead of {other} ({_evidence(pair)})."
    if pair["p"] < LEVEL:
        return "No winner", f": {best} scores better than {other}, but {_rater_change(pair)}."
    raters = "; the raters also changed between them" if pair["mixed_raters"] else ""
    if not pair["difference"]:
        return "No winner", f": {best} and {other} have the same score{raters}."
    if ranking["units"] < MIN_UNITS:
        compared = rivals if len(field) > 2 else f"{best} and {other}"
        shared = counted(ranking["shared_segments"], "judged segment")
        return (
            f"Too few segments to compare {compared}",
            f": they share {shared}, and a test takes at least {MIN_UNITS}{raters}.",
        )
    place = f" at the top of {rivals}" if len(field) > 2 else ""
    more = pair["more_segments"] and counted(rounded_up(pair["more_segments"]), "more segment")
    needed = f"; a gap this small would take about {more} to show" if more else ""
    return f"{best} and {other} are too close to call", f"{place} ({_evidence(pair)}){needed}{raters}."


def _evidence(pair: Data) -> str:
    p = deciding_p(pair)
    return f"{pair['difference']:.2f} apart, {'p < 0.001' if p < 0.001 else f'p = {p:.3f}'}"


def _rater_change(pair: Data) -> str:
    return (
        f"the raters changed between them, and the gap of {pair['difference']:.2f} does not hold "
        "after correcting for rater"
    )


def _findings(reading: StoredReport) -> Iterator[str]:
    """What else the raw ranking shows."""
    field = _field(reading, reading.ranking)
    pairs = {frozenset((pair["better"], pair["worse"])): pair for pair in reading.ranking["pairs"]}
    beaten = [other for other in field[1:] if pairs[frozenset((field[0], other))]["significant"]]
    if 0 < len(beaten) < len(field) - 1:
        yield f"{reading.label(field[0])} clearly beats {len(beaten)} of the other {len(field) - 1}."
    if beaten and (parts := causes(reading)):
        best, other = field[0], beaten[0]
        name = max(parts, key=lambda name: parts[name][other] - parts[name][best])
        yield (
            f"The lead of {reading.label(best)} over {reading.label(other)} is greatest in {name}: "
            f"{parts[name][best]:.2f} against {parts[name][other]:.2f}."
        )
    human = next((n for n in reading.order if reading.standings[n]["rank"] and n not in field), None)
    if human is not None and reading.ranking["units"] >= MIN_UNITS:
        yield _human_gap(reading, human, pairs[frozenset((human, field[0]))])
    latest = {reading.contenders[step["new"]]["system"]: step for step in reading.data["steps"]}
    yield from (_step(reading, step) for step in latest.values() if {step["new"], step["old"]} != set(field))
    yield from _unfinished(reading)
    yield from passing_sentences(reading)


def _human_gap(reading: StoredReport, human: int, pair: Data) -> str:
    outcome = "is better than" if pair["better"] == human else "is worse than"
    outcome = outcome if pair["significant"] else "cannot be told apart from"
    return (
        f"The human translation {reading.label(human)} {outcome} the best machine system ({_evidence(pair)})."
    )


def _step(reading: StoredReport, step: Data) -> str:
    new, old = reading.label(step["new"]), reading.label(step["old"])
    if step["significant"]:
        return f"{new} is {reading.change(step)} than {old} ({_evidence(step)})."
    if step["p"] < LEVEL:
        return f"{new} and {old} score differently, but {_rater_change(step)}."
    return f"{new} cannot be told apart from {old} ({_evidence(step)})."


def _unfinished(reading: StoredReport) -> Iterator[str]:
    unfinished = [contender for contender in reading.contenders if contender["waiting"]]
    if len(unfinished) > MOST_NAMED:
        items = counted(sum(contender["waiting"] for contender in unfinished), "item")
        yield f"{len(unfinished)} systems are not ranked yet: {items} still open."
    else:
        for contender in unfinished:
            items, estimate = counted(contender["waiting"], "item"), _estimate(reading, contender)
            yield f"{contender['label']} is not ranked yet: {items} still open.{estimate}"
    if provisional := reading.data["provisional"]:
        shared = counted(provisional["shared_segments"], "segment")
        yield f"Provisionally, on the {shared} judged for all: {''.join(_verdict(reading, provisional))}"


def _estimate(reading: StoredReport, contender: Data) -> str:
    estimates = [
        f"{part['estimate']:.1f}" + f" on {part['name']}" * (len(reading.test_sets) > 1)
        for part in contender["test_sets"]
        if part["estimate"] is not None
    ]
    if not estimates or reading.group:
        return ""
    return f" Its provisional HTER is {' and '.join(estimates)}, an estimate that tends to be too high."


def _limits(reading: StoredReport, ranking: Data) -> Iterator[str]:
    if any(pair["mixed_raters"] for pair in ranking["pairs"]):
        yield (
            "Systems were judged by different mixes of raters, so a difference is called only where it also "
            "holds after correcting for rater."
        )
    shared = ranking["shared_segments"]
    if any(one["rank"] and one["segments"] != shared for one in ranking["standings"]):
        yield (
            f"The order and the tests use the {counted(shared, 'segment')} that all ranked outputs share. "
            "Each score is over the output's own segments."
        )
    if 0 < shared < MIN_UNITS:
        yield (
            f"With fewer than {MIN_UNITS} segments an interval says little, and no difference can be "
            "significant. Have more segments judged."
        )
    elif shared and ranking["resampled"] == "segments":
        yield (
            f"With fewer than {MIN_DOCUMENTS} documents, segments were resampled: the intervals and tests "
            "hold for these documents only."
        )
    if any(contender["prefilled"] for contender in reading.contenders):
        yield "Post-edits that started from an earlier post-edit (prefilled) tend to raise HTER."
    if automatic := reading.data["automatic"]:
        yield f"Made by a program and not reviewed by a person: {counted(automatic, 'judgement')}."
    if exhausted := reading.data.get("edits", {}).get("exhausted"):
        yield (
            f"The search for shifts ran out of its work budget in {counted(exhausted, 'post-edit')}, "
            "where fewer edits might do."
        )


def _left_out(reading: StoredReport) -> Iterator[str]:
    for system in reading.order:
        contender = reading.contenders[system]
        held = {part["test_set"] for part in contender["test_sets"]}
        lacks = ", ".join(name for pk, name in reading.test_sets.items() if pk not in held)
        if lacks and contender["complete"] and not reading.standings[system]["rank"]:
            yield f"{contender['label']} has no output for {lacks}, so it is ranked by test set only."
    if taken_out := reading.data["taken_out"]:
        yield f"Taken out for all outputs: {counted(len(taken_out), 'segment')}."
    if raters := reading.data["left_out"]:
        yield f"Left out: the work of {counted(raters, 'rater')}."
