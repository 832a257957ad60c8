"""A report in the shape that the API gives."""

from annotations.models.campaigns import Campaign
from annotations.protocols import PROTOCOLS
from annotations.results.present.ranking import ShownRanking, choices
from annotations.results.present.verdict import in_words
from annotations.results.questions.error_spans.passing import outcome, passed, per_characters
from annotations.results.scores.inputs import compared_versions
from annotations.results.scores.snapshot import outputs_of
from annotations.results.stored import Data, StoredReport
from annotations.selectors.reports import refresh_error

_OF_STANDING = ("score", "low", "high", "segments", "rank", "cluster", "shared_score")
_OF_PAIR = ("difference", "p", "mixed_raters", "corrected_p", "significant", "more_segments")


def summary(campaign: Campaign, reading: StoredReport | None, view: str = "") -> Data:
    """Before the first report it lists the systems without scores."""
    protocol = PROTOCOLS[campaign.protocol]
    always = {
        "campaign": campaign.pk,
        "measure": protocol.score_name,
        "lower_is_better": protocol.lower_is_better,
        "error": refresh_error(campaign.pk) or None,
    }
    if reading is None:
        firsts = [contender.outputs[0] for contender in compared_versions(outputs_of(campaign))]
        systems = [
            {
                "name": o.system.name,
                "version": o.version.name,
                "kind": o.system.kind,
                "segments": 0,
                "complete": False,
            }
            for o in firsts
        ]
        return always | {"current": False, "systems": systems, "agreement": {}}
    ranking, report = ShownRanking(reading, view).ranking, reading.row
    words = in_words(reading, ranking)
    steps = {step["new"]: _step(reading, step) for step in reading.data["steps"]}
    return always | {
        "id": report.pk,
        "current": reading.current,
        "final": report.final,
        "computed_at": report.created_at,
        "signature": f"{reading.data['signature']}|{ranking['signature']}",
        "verdict": words["headline"] + words["grounds"],
        "notes": words["findings"] + words["cautions"],
        "systems": [
            reading.contenders[one["system"]]
            | {name: one[name] for name in _OF_STANDING}
            | {"previous": steps.get(one["system"])}
            | {"test_sets": _with_metrics(reading, one["system"])}
            | _of_protocol(reading, one["system"])
            for one in ranking["standings"]
        ],
        "pairs": _pairs(ranking),
        "shared_segments": ranking["shared_segments"],
        "taken_out": len(reading.data["taken_out"]),
        "agreement": reading.data["agreement"],
        "groups": reading.groups,
        "views": list(choices(reading)),
    }


def _pairs(ranking: Data) -> list[Data]:
    place = {one["system"]: n for n, one in enumerate(ranking["standings"])}
    return [pair | {side: place[pair[side]] for side in ("better", "worse")} for pair in ranking["pairs"]]


def _step(reading: StoredReport, step: Data) -> Data:
    return {
        "version": reading.contenders[step["old"]]["version"],
        "change": reading.change(step),
        **{name: step[name] for name in _OF_PAIR},
    }


def _with_metrics(reading: StoredReport, system: int) -> list[Data]:
    job = reading.metrics
    found = job.result["outputs"] if job and job.result else {}
    return [
        part | {"metrics": found.get(str(part["output"]))} for part in reading.contenders[system]["test_sets"]
    ]


def _of_protocol(reading: StoredReport, system: int) -> Data:
    if reading.protocol.measure == "errors":
        return {
            "per_1000_words": outcome(reading, system).rate,
            "per_100_characters": per_characters(reading, system),
            "passed": passed(reading, system),
        }
    if "edits" not in reading.data:
        return {}
    counts = reading.counts(reading.outputs(system))
    edits = reading.data["edits"]
    return {
        "edits": counts | {"weighted_hter": edits["weighted"][system], "unedited": edits["unedited"][system]}
    }
