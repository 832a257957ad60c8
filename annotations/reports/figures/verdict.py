"""A ranking in plain words: which system is better, how sure that is, and why."""

from annotations.reports.figures.causes import causes
from annotations.reports.reading import Data, Reading
from scoring.resampling import LEVEL


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def deciding_p(pair: Data) -> float:
    """With different raters a difference must hold before and after correcting for them."""
    return max(pair["p"], pair["corrected_p"] or 0)


def rounded_up(segments: int) -> int:
    """To two digits, which is all that the estimate is good for."""
    step = 10 ** max(len(str(segments)) - 2, 0)
    return -(-segments // step) * step


def in_words(reading: Reading, ranking: Data) -> Data:
    return {
        "verdict": _verdict(reading, ranking),
        "findings": _findings(reading) if ranking is reading.ranking else [],
        "cautions": _cautions(reading, ranking),
    }


def _verdict(reading: Reading, ranking: Data) -> str:
    """One sentence, about the machine systems where there are two or more."""
    ranked = [one for one in ranking["standings"] if one["rank"]]
    field = _field(reading, ranking)
    if len(field) > 1:
        return _contest(reading, ranking, field)
    if not ranked:
        return _unranked(reading, ranking)
    one = ranked[0]
    interval = "" if one["low"] is None else f" (95% interval {one['low']:.2f} to {one['high']:.2f})"
    others = "no other output is ready to compare it with" if len(reading.contenders) > 1 else ""
    return (
        f"{reading.label(one['system'])} scores {one['score']:.2f} {reading.protocol.score_name}{interval} "
        f"on {counted(one['segments'], 'segment')}{others and f'; {others}'}."
    )


def _findings(reading: Reading) -> list[str]:
    """What else the raw ranking shows."""
    found = [_why(reading), _human_gap(reading), *(_step(reading, step) for step in _latest_steps(reading))]
    return [sentence for sentence in found if sentence]


def _cautions(reading: Reading, ranking: Data) -> list[str]:
    """What limits the ranking, and what was left out of it."""
    data, found = reading.data, []
    standings = [one for one in ranking["standings"] if one["rank"]]
    if any(pair["mixed_raters"] for pair in ranking["pairs"]):
        found.append(
            "Systems were judged by different mixes of raters, so a difference is called only where it also "
            "holds after correcting for rater."
        )
    if any(one["segments"] != ranking["shared_segments"] for one in standings):
        found.append(
            f"The order and the tests use the {counted(ranking['shared_segments'], 'segment')} that all ranked "
            "outputs share. Each score is over the output's own segments."
        )
    if ranking["pairs"] and ranking["resampled"] == "segments":
        found.append(
            "With fewer than 20 documents, segments were resampled: the intervals and tests hold for these "
            "documents only."
        )
    for system in reading.order:
        contender, standing = reading.contenders[system], reading.standings[system]
        held = {part["test_set"] for part in contender["test_sets"]}
        if contender["complete"] and not standing["rank"] and len(held) < len(reading.test_sets):
            lacks = ", ".join(name for pk, name in reading.test_sets.items() if pk not in held)
            found.append(f"{contender['label']} has no output for {lacks}, so it is ranked by test set only.")
    if any(contender["prefilled"] for contender in reading.contenders):
        found.append("Post-edits that started from an earlier post-edit (prefilled) tend to raise HTER.")
    if exhausted := data.get("edits", {}).get("exhausted"):
        found.append(
            f"The search for shifts ran out of time in {counted(exhausted, 'post-edit')}, whose edits may be too many."
        )
    if data["taken_out"]:
        found.append(f"Taken out for all outputs: {counted(len(data['taken_out']), 'segment')}.")
    if data["left_out"]:
        found.append(f"Left out: the work of {counted(data['left_out'], 'rater')}.")
    return found


def _field(reading: Reading, ranking: Data) -> list[int]:
    ranked = [one["system"] for one in ranking["standings"] if one["rank"]]
    machines = [system for system in ranked if not reading.is_human(system)]
    return machines if len(machines) > 1 else ranked


def _pair(ranking: Data, one: int, other: int) -> Data:
    return next(pair for pair in ranking["pairs"] if {pair["better"], pair["worse"]} == {one, other})


def _unranked(reading: Reading, ranking: Data) -> str:
    if not reading.order:
        return "Nothing has been judged yet."
    ready = [one for one in ranking["standings"] if one["complete"]]
    if not ready:
        return "No output is completely judged yet, so there is no ranking."
    if all(one["score"] is None for one in ready):
        return "The post-edits have no tokens, so HTER is undefined."
    return "The outputs have no judged segment in common, so they cannot be ranked."


def _contest(reading: Reading, ranking: Data, field: list[int]) -> str:
    pairs = [pair for pair in ranking["pairs"] if pair["better"] == field[0] and pair["worse"] in field]
    open_pairs = [pair for pair in pairs if not pair["significant"]]
    pair = (open_pairs or pairs)[0]
    best, other = reading.label(pair["better"]), reading.label(pair["worse"])
    if not open_pairs and len(field) == 2:
        return f"{best} is better than {other} ({_evidence(pair)})."
    if not open_pairs:
        kind = "machine systems" if any(map(reading.is_human, reading.order)) else "systems"
        kind = "translations" if reading.is_human(field[0]) else kind
        return f"{best} is the best of the {len(field)} {kind}, ahead of {other} ({_evidence(pair)})."
    if pair["p"] < LEVEL:
        return f"No winner: {best} scores better than {other}, but {_rater_change(pair)}."
    if not pair["difference"]:
        return f"No winner: {best} and {other} have the same score."
    lead = (
        f"{best} leads the {len(field)} systems, but it and {other}"
        if len(field) > 2
        else f"{best} and {other}"
    )
    return f"{lead} are too close to call ({_evidence(pair)}){_needed(pair)}."


def _evidence(pair: Data) -> str:
    p = deciding_p(pair) if pair["significant"] else pair["p"]
    return f"{pair['difference']:.2f} apart, {'p < 0.001' if p < 0.001 else f'p = {p:.3f}'}"


def _needed(pair: Data) -> str:
    more = pair["more_segments"]
    return (
        f"; a gap this small would take about {counted(rounded_up(more), 'more segment')} to show"
        if more
        else ""
    )


def _rater_change(pair: Data) -> str:
    return (
        f"the raters changed between them, and the gap of {pair['difference']:.2f} does not hold "
        "after correcting for rater"
    )


def _why(reading: Reading) -> str:
    """Where the leader gains on the best system that it clearly beats."""
    field, parts = _field(reading, reading.ranking), causes(reading)
    beaten = [other for other in field[1:] if _pair(reading.ranking, field[0], other)["significant"]]
    if not (beaten and parts):
        return ""
    best, other = field[0], beaten[0]
    name = max(parts, key=lambda name: parts[name][other] - parts[name][best])
    clear = f"{reading.label(best)} clearly beats {len(beaten)} of the other {len(field) - 1}. " * (
        len(field) > 2
    )
    return (
        f"{clear}{reading.label(best)} gains most on {reading.label(other)} in {name}: "
        f"{parts[name][best]:.2f} against {parts[name][other]:.2f}."
    )


def _human_gap(reading: Reading) -> str:
    ranked = [system for system in reading.order if reading.standings[system]["rank"]]
    humans, machines = ([n for n in ranked if reading.is_human(n) == human] for human in (True, False))
    if not humans or len(machines) < 2:
        return ""
    pair = _pair(reading.ranking, humans[0], machines[0])
    outcome = "better than" if pair["better"] == humans[0] else "worse than"
    return (
        f"The human translation {reading.label(humans[0])} "
        f"{f'is {outcome}' if pair['significant'] else 'cannot be told apart from'} the best machine system "
        f"({_evidence(pair)})."
    )


def _latest_steps(reading: Reading) -> list[Data]:
    """Each system's last change of version, unless the verdict is about just that."""
    steps = {reading.contenders[step["new"]]["system"]: step for step in reading.data["steps"]}
    field = set(_field(reading, reading.ranking))
    return [step for step in steps.values() if {step["new"], step["old"]} != field]


def _step(reading: Reading, step: Data) -> str:
    new, old = reading.label(step["new"]), reading.label(step["old"])
    if step["significant"]:
        return f"{new} is {reading.change(step)} than {old} ({_evidence(step)})."
    if step["p"] < LEVEL:
        return f"{new} and {old} score differently, but {_rater_change(step)}."
    return f"{new} cannot be told apart from {old} ({_evidence(step)})."
