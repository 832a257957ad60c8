"""Turn outputs into a campaign's items. A plan is made without writing, so its cost can be shown first."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field

from django.db.models import Q

from annotations.db import chunks, digest, insert_rows
from annotations.models.campaigns import Campaign, Entry, SampledSegment
from annotations.models.corpus import Line, Output, TestSet, Translation
from annotations.models.judgements import Kind
from annotations.workflow.planning import placing, reuse, sampling, wants
from annotations.workflow.planning.cost import Cost, cost_of, measured_speed
from annotations.workflow.planning.keys import KeyedLine, keyed_lines
from annotations.workflow.planning.wants import Want


@dataclass
class Plan:
    references: Sequence[Output]
    speed: float | None
    by_output: dict[Output, list[Want]] = field(default_factory=dict)
    scratch: list[Want] = field(default_factory=list)
    # Segment id to slots, for the test sets that are new to the campaign.
    drawn: dict[int, int] = field(default_factory=dict)
    fresh: list[Want] = field(default_factory=list)

    @property
    def new(self) -> list[Want]:
        return [*(want for listed in self.by_output.values() for want in listed), *self.scratch]

    @property
    def cost(self) -> Cost:
        return cost_of(self.new, self.speed)


def make_plan(
    campaign: Campaign, outputs: Sequence[Output], references: Sequence[Output], groups: Collection[str]
) -> Plan:
    """`campaign` need not be stored yet."""
    plan = Plan(references, measured_speed(campaign))
    shown = [reference.pk for reference in references]
    for test_set in dict.fromkeys(output.test_set for output in outputs):
        lines = {
            output: keyed_lines(campaign, output, shown) for output in outputs if output.test_set == test_set
        }
        sample = _stored_sample(campaign, test_set) or _draw(plan, campaign, test_set, list(lines.values()))
        for output, keyed in lines.items():
            plan.by_output[output] = [
                Want(*line, output_id=output.pk, slot=slot, taken_out=bool(sampled[1]))
                for line in keyed
                if (sampled := sample.get(line.segment_id))
                for slot in range(sampled[0])
            ]
    new = plan.new
    keys = {want.text_key for want in new}
    stored = []
    if campaign.pk and campaign.reuse != Campaign.Reuse.OFF:
        # Items that only follow another of this campaign add nothing, and there is one for each version.
        stored = wants.load(
            campaign, keys, Q(task__isnull=False) | Q(reused=True) & ~Q(judgement__campaign=campaign)
        )
    plan.fresh = reuse.match(campaign, [*stored, *new], reuse.find_offers(campaign, keys, groups))
    return plan


def carry_out(campaign: Campaign, plan: Plan) -> list[Entry]:
    campaign.references.add(*plan.references)
    insert_rows(SampledSegment, ["segment_id", "slots"], plan.drawn.items(), campaign_id=campaign.pk)
    entries = Entry.objects.bulk_create(
        Entry(campaign=campaign, output=output, cost=asdict(cost_of(listed, plan.speed)))
        for output, listed in plan.by_output.items()
    )
    _give_empty_translations(plan.scratch)
    placing.deal(campaign, plan.fresh, plan.new)
    return entries


def _stored_sample(campaign: Campaign, test_set: TestSet) -> dict[int, tuple[int, str]]:
    if not campaign.pk:
        return {}
    rows = campaign.sample.filter(segment__test_set=test_set).values_list("segment_id", "slots", "taken_out")
    return {segment: (slots, taken_out) for segment, slots, taken_out in rows}


def _draw(
    plan: Plan, campaign: Campaign, test_set: TestSet, outputs: list[list[KeyedLine]]
) -> dict[int, tuple[int, str]]:
    design = sampling.Design(**campaign.design)
    needed = []
    if design.size:
        # A random sample is spent on segments that every output can be judged on.
        needed += [{line.segment_id for line in lines} for lines in outputs]
    if campaign.shows != Campaign.Shows.SOURCE:
        shown = Line.objects.filter(output__in=plan.references, output__test_set=test_set)
        needed.append(set(shown.exclude(translation__text="").values_list("segment_id", flat=True)))
    sample = sampling.draw(
        test_set, design, campaign.raters_per_item, set.intersection(*needed) if needed else None
    )
    plan.drawn |= sample.slots
    for segment in sample.scratch:
        key = digest(Kind.SCRATCH, str(segment.pk))
        plan.scratch.append(
            Want(segment.pk, 0, segment.document_id, segment.words, key, key, kind=Kind.SCRATCH)
        )
    return {segment: (slots, "") for segment, slots in sample.slots.items()}


def _give_empty_translations(scratch: list[Want]) -> None:
    """Translating from nothing is post-editing an empty translation."""
    for some in chunks(scratch):
        segments = [want.segment_id for want in some]
        empty = Translation.objects.filter(segment__in=segments, text="").values_list("segment_id", "pk")
        missing = set(segments) - dict(empty).keys()
        Translation.objects.bulk_create(Translation(segment_id=pk, digest=digest("")) for pk in missing)
        found = dict(empty.all())
        for want in some:
            want.translation_id = found[want.segment_id]
