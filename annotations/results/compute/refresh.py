"""Compute a campaign's report from one snapshot, and store it."""

import json
from hashlib import blake2b

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotations.models.campaigns import Campaign, CampaignState
from annotations.models.reports import StoredSheet
from annotations.protocols import PROTOCOLS
from annotations.results.compute import breakdowns
from annotations.results.compute.agreement import agreement_of, strictness, widest_gaps
from annotations.results.compute.comparison import Comparison, Data
from annotations.results.compute.estimate import fill_estimates
from annotations.results.compute.references import metrics_job
from annotations.results.questions.post_edit import edits
from annotations.results.questions.post_edit.effort import effort
from annotations.results.scores.inputs import ReportInputs
from annotations.results.scores.measured import MeasuredJudgements, measure_judgements
from annotations.results.scores.measures import MEASURES, Edits
from annotations.results.scores.packing import pack, unpack
from annotations.results.scores.snapshot import Snapshot, read_snapshot
from annotations.selectors.profile import Profile
from scoring.ter import engine

# Each group gets a report of its own; beyond this many, only the largest do.
MOST_GROUPS = 12


def refresh_report(campaign_id: int) -> None:
    """While the HTER engine is being compiled, a post-editing campaign stays stale for the next sweep."""
    snapshot = read_snapshot(campaign_id)
    if snapshot is None:
        return
    campaign = snapshot.campaign
    protocol = PROTOCOLS[campaign.protocol]
    if protocol.edits_text and not (engine.is_compiled() or engine.ready()):
        return
    # Before the report is stored: after that, nothing would bring a killed worker's successor back here.
    fill_estimates(campaign)
    measure = MEASURES[protocol.measure](protocol, Profile.of(campaign))
    ids = np.union1d(snapshot.items[:, 4:6], snapshot.scratch[:, 0])
    judged = measure_judgements(ids[ids > 0], measure, _measured_before(campaign))
    inputs = ReportInputs(snapshot, judged, measure)
    report = _compute(inputs)
    report["data"]["groups"] = _groups(snapshot, judged)
    report["groups"] = {
        name: _compute(ReportInputs(snapshot, judged, measure, name)) for name in report["data"]["groups"]
    }
    if _store(campaign, report, pack(vars(inputs.sheet)), pack(vars(judged))):
        metrics_job(campaign, report["data"])


def _measured_before(campaign: Campaign) -> MeasuredJudgements | None:
    stored = StoredSheet.objects.filter(pk=campaign.pk).values_list("judged", flat=True).first()
    return MeasuredJudgements(**unpack(stored)) if stored else None


def _groups(snapshot: Snapshot, judged: MeasuredJudgements) -> list[str]:
    """The groups of the raters who have judged, unless all are in the same one."""
    done = snapshot.items[snapshot.items[:, 4] > 0, 4]
    names = [snapshot.groups[rater] for rater in np.unique(judged.rater[judged.rows(done)]).tolist()]
    largest = sorted(set(names) - {""}, key=lambda name: (-names.count(name), name))[:MOST_GROUPS]
    return sorted(largest) if len(set(names)) > 1 else []


def _compute(inputs: ReportInputs) -> Data:
    comparison, measure = Comparison(inputs), inputs.measure
    agreement, pairs = agreement_of(inputs)
    alternatives = comparison.alternatives()
    data: Data = {
        "signature": measure.signature,
        "profile": measure.profile.to_json(),
        "contenders": comparison.contenders(),
        "ranking": comparison.ranking,
        "provisional": comparison.provisional(),
        "alternatives": list(alternatives),
        "steps": comparison.steps(),
        "agreement": agreement,
        "raters": len(np.union1d(inputs.sheet.rater, inputs.own.rater)),
        "automatic": int(inputs.judged.automatic[inputs.judged.rows(inputs.sheet.judgement)].sum()),
        "taken_out": inputs.snapshot.taken_out,
        "left_out": inputs.snapshot.left_out,
    }
    details: Data = {
        "alternatives": alternatives,
        "rater_pairs": pairs,
        "strictness": strictness(inputs),
        "disagreements": widest_gaps(inputs),
        "lengths": breakdowns.by_length(inputs),
        **breakdowns.by_document(inputs),
    }
    if inputs.protocol.scale:
        data["values"] = breakdowns.by_value(inputs, inputs.protocol.scale)
    if inputs.protocol.marks_spans:
        data["errors"] = breakdowns.by_error(inputs, comparison.eligible)
    if isinstance(measure, Edits):
        data["edits"] = edits.operations(inputs, measure)
        details |= {"frequent": edits.frequent_edits(inputs), "effort": effort(inputs)}
        overall, by_pair = edits.consistency(inputs)
        agreement |= overall
        for pair in pairs:
            pair["ter"] = by_pair.get((pair["a"], pair["b"]))
    return {"data": data, "details": details}


@transaction.atomic
def _store(campaign: Campaign, report: Data, sheet: bytes, judged: bytes) -> bool:
    """False where a newer report has been stored meanwhile. The sheet's row is the lock, so no save waits."""
    StoredSheet.objects.only("pk").get_or_create(campaign=campaign, defaults={"revision": 0})
    if not StoredSheet.objects.filter(pk=campaign.pk, revision__lte=campaign.revision).update(
        revision=campaign.revision,
        digest=blake2b(sheet, digest_size=16).hexdigest(),
        content=sheet,
        judged=judged,
    ):
        return False
    running = campaign.reports.filter(final=False)
    if campaign.state == CampaignState.CLOSED:
        running.delete()
        _keep_final(campaign, report)
    elif not running.update(revision=campaign.revision, created_at=timezone.now(), **report):
        campaign.reports.create(revision=campaign.revision, **report)
    return True


def _keep_final(campaign: Campaign, report: Data) -> None:
    """A change that moves no figure, such as a new name for the campaign, adds no second copy."""
    last = campaign.reports.order_by("revision").values_list("pk", "data").last()
    if last and last[1] == json.loads(json.dumps(report["data"])):
        campaign.reports.filter(pk=last[0]).update(revision=campaign.revision)
    else:
        campaign.reports.create(revision=campaign.revision, final=True, **report)
