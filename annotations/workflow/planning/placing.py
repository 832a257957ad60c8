"""Put items where they belong, and take them back. Every change of who does what ends here.

The caller holds the campaign's lock.
"""

from collections.abc import Iterable, Sequence

from django.db.models import OuterRef, QuerySet, Subquery, Sum

from annotations.db import chunks
from annotations.models.campaigns import Campaign
from annotations.models.judgements import Kind
from annotations.models.work import Item, Task
from annotations.workflow.planning import assign, reuse, wants
from annotations.workflow.planning.wants import Want
from annotations.workflow.signals import work_taken


def groups_of(campaign: Campaign) -> set[str]:
    working = campaign.participants.active().filter(reviews_only=False)
    return set(working.values_list("rater__group", flat=True))


def settle(campaign: Campaign, text_keys: Iterable[str], new: Sequence[Want] = ()) -> None:
    """Place the `new` items, and every unplaced one that has one of these keys or theirs."""
    keys = {*text_keys, *(want.text_key for want in new)}
    group = [*wants.load(campaign, keys), *new]
    unplaced = [want for want in group if want.unplaced or not want.pk]
    fresh = reuse.match(campaign, group, reuse.find_offers(campaign, keys, groups_of(campaign)))
    deal(campaign, fresh, unplaced)


def deal(campaign: Campaign, fresh: Sequence[Want], changed: Sequence[Want]) -> None:
    """Give the `fresh` items to the campaign's raters or to its pool, and store all the `changed` ones."""
    if fresh and campaign.assignment == Campaign.Assignment.ADVANCE:
        active = campaign.participants.active().order_by("pk").values_list("rater_id", flat=True)
        reviews = [want for want in fresh if want.kind == Kind.REVIEW]
        others = [want for want in fresh if want.kind != Kind.REVIEW]
        for some, raters in ((others, active.filter(reviews_only=False)), (reviews, active)):
            if some:
                assign.choose_raters(campaign, some, list(raters))
    hand_out(campaign, fresh, changed)


def hand_out(
    campaign: Campaign, fresh: Sequence[Want], changed: Sequence[Want], *, claimed: bool = False
) -> None:
    """As `deal`, for items whose raters are chosen already."""
    if fresh:
        assign.make_tasks(campaign, fresh, claimed=claimed)
    # Ids follow the shuffled tasks, so that they do not tell a rater which items share a system.
    wants.store(campaign, sorted(changed, key=lambda want: want.task_id or 0))
    assign.announce(campaign, fresh)


def hand_over(campaign: Campaign, items: QuerySet[Item], rater_id: int, *, claimed: bool = False) -> int:
    """Give a rater those of the open `items` that they may do. Returns how many that was."""
    keys = dict(items.values_list("pk", "text_key"))
    moved = []
    for cell in wants.by_cell(wants.load(campaign, keys.values())).values():
        for want in cell:
            want.rivals = cell
            if want.pk in keys and rater_id not in want.barred:
                want.rater_id = rater_id
                moved.append(want)
    for ids in chunks(want.pk for want in moved if want.pk):
        take_back(campaign, Item.objects.filter(pk__in=ids))
    hand_out(campaign, moved, moved, claimed=claimed)
    return len(moved)


def take_back(campaign: Campaign, items: QuerySet[Item], **also: object) -> set[str]:
    """Make `items` unplaced, and return their keys for `settle`. None may be a rater's own finished work."""
    rows = list(items.values("pk", "task", "text_key", "rater"))
    nobody = {"rater": None, "task": None, "judgement": None, "review": None, "draft": None}
    for ids in chunks(row["pk"] for row in rows):
        Item.objects.filter(pk__in=ids).update(**nobody, reused=False, skipped=False, returned=False, **also)
    words = Item.objects.filter(task=OuterRef("pk")).values("task").annotate(words=Sum("segment__words"))
    for ids in chunks({row["task"] for row in rows if row["task"]}):
        Task.objects.filter(pk__in=ids, items=None).delete()
        Task.objects.filter(pk__in=ids).update(words=Subquery(words.values("words")))
    if rater_ids := {row["rater"] for row in rows if row["task"] and row["rater"]}:
        work_taken.send(Campaign, campaign=campaign, rater_ids=rater_ids)
    return {row["text_key"] for row in rows}
