"""A rater's way through practice and the test, and the grading of every known answer.

A verb without `by` runs under its caller's lock on the campaign.
"""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotations.db import chunks
from annotations.errors import Conflict
from annotations.models.campaigns import Campaign, Participant
from annotations.models.judgements import LESSON_KINDS, Judgement, Kind
from annotations.models.people import Rater, User
from annotations.models.quality import KNOWN_KINDS, Rules
from annotations.models.work import Item, ItemQuerySet
from annotations.protocols import PROTOCOLS
from annotations.workflow import staffing
from annotations.workflow.planning import checks
from annotations.workflow.planning.lessons import first_open_stage, lesson_items
from annotations.workflow.revisions import changing, refuse_if_closed


def beginners(campaign: Campaign) -> QuerySet[Participant]:
    """Those whom new practice and test items reach. Nobody is stopped in the middle of their work.

    Removed raters are among them, since they may be added again.
    """
    begun = Judgement.objects.filter(rater=OuterRef("rater"), campaign=campaign).exclude(kind=Kind.PRACTICE)
    return campaign.participants.exclude(stage="failed").filter(Q(stage__in=LESSON_KINDS) | ~Exists(begun))


def after_save(campaign: Campaign, item: Item) -> None:
    """Grade an item that has a known answer, and move its rater on."""
    _grade(campaign, Item.objects.filter(pk=item.pk))
    if item.kind in LESSON_KINDS:
        advance(campaign, campaign.participants.get(rater=item.rater_id))


def advance(campaign: Campaign, participant: Participant) -> None:
    """Put a participant at the stage that their items call for. Who fails the test gives their work back."""
    if participant.stage == "failed":
        return
    items, stage = (
        lesson_items(campaign, participant.rater_id),
        first_open_stage(campaign, participant.rater_id),
    )
    if stage == "work" and participant.stage in LESSON_KINDS and not _reaches_pass_mark(campaign, items):
        stage = "failed"
    if stage != participant.stage:
        participant.stage = stage
        participant.save(update_fields=["stage"])
        if stage == "failed":
            staffing.remove_rater(campaign, participant.rater, by=None)


def excuse(campaign: Campaign, rater: Rater, *, by: User | None) -> None:
    """Let a rater go straight to work, past the practice and the test or in spite of failing it."""
    with changing(campaign, f"Excused rater #{rater.pk} from the practice and the test", by=by):
        refuse_if_closed(campaign)
        if not campaign.participants.filter(rater=rater).exclude(stage="work").update(stage="work"):
            raise Conflict("at_work", f"No practice or test keeps {rater} from working.")
        lesson_items(campaign, rater.pk).filter(judgement=None).update(taken_out=True)
        staffing.add_raters(campaign, [rater], by=by)


def change_rules(rules: Rules, *, by: User | None) -> None:
    """Answers are graded again, but whoever has passed or failed the test stays so."""
    with changing(rules.campaign, "Changed the rules for tests and checks", by=by) as campaign:
        refuse_if_closed(campaign)
        tolerance = Rules.of(campaign).tolerance
        rules.save()
        if rules.tolerance != tolerance:
            _grade(campaign, campaign.items.filter(kind__in=KNOWN_KINDS))
        checks.deal_to_all(campaign)


def graded(campaign: Campaign) -> ItemQuerySet:
    """The practice items, test items and checks that have been answered."""
    return campaign.items.live().filter(kind__in=KNOWN_KINDS, passed__isnull=False)


def _reaches_pass_mark(campaign: Campaign, items: QuerySet[Item]) -> bool:
    """A skipped question is a wrong answer."""
    test = items.filter(kind=Kind.TEST).aggregate(asked=Count("pk"), right=Count("pk", filter=Q(passed=True)))
    return 100 * test["right"] >= Rules.of(campaign).pass_mark * test["asked"]


def _grade(campaign: Campaign, items: QuerySet[Item]) -> None:
    protocol, tolerance = PROTOCOLS[campaign.protocol], Rules.of(campaign).tolerance / 100
    answered = items.filter(known__isnull=False, judgement__isnull=False)
    rows = answered.values_list("pk", "translation__text", "known__answer", "judgement__body")
    verdicts = {pk: protocol.agrees(text, answer, body, tolerance) for pk, text, answer, body in rows}
    for verdict in set(verdicts.values()):
        for ids in chunks(pk for pk in verdicts if verdicts[pk] == verdict):
            Item.objects.filter(pk__in=ids).update(passed=verdict)
