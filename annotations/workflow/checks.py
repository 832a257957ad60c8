"""Deal attention checks so that they look like work.

A task of checks is one more translation of a real document: as long as that document's other tasks, drawn
from the systems' own translations, and placed at random among the rater's open tasks. A known answer takes
the row that has its source. The other rows are there as cover, and count nowhere.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import ceil, inf, nextafter
from random import SystemRandom
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.dispatch import receiver

from annotations.db import insert_rows
from annotations.models.campaigns import Campaign
from annotations.models.judgements import Kind
from annotations.models.people import Rater
from annotations.models.quality import KnownAnswer, Rules
from annotations.models.work import Item, Task
from annotations.protocols import PROTOCOLS
from annotations.workflow import pool
from annotations.workflow.revisions import lock
from annotations.workflow.signals import work_dealt
from annotations.workflow.standing import documents_allowed, standing

# A document full of bad translations would give itself away.
ROWS_PER_CHECK = 4

random = SystemRandom()


@receiver(work_dealt)
def deal(campaign: Campaign, rater_ids: Iterable[int], **_: Any) -> None:
    """Give these raters the checks that their work calls for, under the caller's lock on the campaign."""
    dealer = Dealer(campaign)
    if dealer.checks and not dealer.one_at_a_time:
        for rater_id in rater_ids:
            dealer.deal(rater_id, dealer.owed(rater_id))


def deal_to_all(campaign: Campaign) -> None:
    deal(campaign, campaign.participants.active().values_list("rater", flat=True))


def drop_empty(campaign: Campaign) -> None:
    """Nobody need do the cover of a task that has lost its checks."""
    theirs = campaign.items.filter(kind=Kind.CHECK)
    still_checking = theirs.live().filter(known__isnull=False).values("task")
    theirs.filter(judgement=None).exclude(task__in=still_checking).update(taken_out=True)


@transaction.atomic
def take_next(campaign: Campaign, rater: Rater) -> Task | None:
    """The rater's first unfinished task, or else one from the pool, if they may work and take another."""
    campaign = lock(campaign.pk)
    now = standing(campaign, rater)
    if now.may_take and not _check_instead(campaign, rater):
        pool.claim(campaign, rater)
    waiting = Exists(Item.objects.open().filter(task=OuterRef("pk")))
    return campaign.tasks.filter(waiting, rater=rater, kind__in=now.kinds).order_by("position", "pk").first()


def _check_instead(campaign: Campaign, rater: Rater) -> bool:
    """Where the pool gives one task at a time, a check comes at a random turn, before a worker's last."""
    dealer = Dealer(campaign)
    if not (dealer.checks and dealer.one_at_a_time and dealer.owed(rater.pk, coming=1)):
        return False
    now = documents_allowed(campaign, rater) == 1 or random.random() < 1 / 2
    return now and dealer.deal(rater.pk, 1, alone=True) > 0


class Dealer:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.checks = list(campaign.known_answers.in_use().filter(kind=Kind.CHECK).select_related("place"))
        self.work = campaign.tasks.filter(kind=Kind.WORK)

    @cached_property
    def rate(self) -> int:
        return Rules.of(self.campaign).check_rate

    @cached_property
    def repeats(self) -> bool:
        """Whether raters are used to meeting a document several times running."""
        entries = self.campaign.entries.values("output__test_set").annotate(outputs=Count("pk"))
        several = entries.filter(outputs__gt=1 + self.campaign.side_by_side)
        return not PROTOCOLS[self.campaign.protocol].edits_text and several.exists()

    @property
    def one_at_a_time(self) -> bool:
        return self.campaign.assignment == Campaign.Assignment.POOL and not self.repeats

    def owed(self, rater_id: int, coming: int = 0) -> int:
        alive = Item.objects.live().filter(task=OuterRef("pk"))
        held = self.campaign.tasks.filter(rater=rater_id).aggregate(
            work=Count("pk", filter=Q(kind=Kind.WORK)),
            checks=Count("pk", filter=Q(Exists(alive), kind=Kind.CHECK)),
        )
        return max(0, ceil(self.rate * (held["work"] + coming) / 100) - held["checks"])

    def deal(self, rater_id: int, count: int, *, alone: bool = False) -> int:
        """Up to `count` tasks of checks that the rater has not met. Returns how many that was."""
        begun = Exists(Item.objects.filter(task=OuterRef("pk"), judgement__isnull=False))
        ahead = (
            list(self.work.filter(~begun, rater=rater_id).values_list("document", "position"))
            if count
            else []
        )
        if not ahead and not alone:
            return 0
        met = set(self.campaign.items.filter(kind=Kind.CHECK, rater=rater_id).values_list("known", flat=True))
        unmet = [known for known in self.checks if known.pk not in met]
        random.shuffle(unmet)
        hosts = self._hosts(rater_id, {document for document, _ in ahead})
        dealt = 0
        while unmet and hosts and dealt < count:
            document = _choose_host(hosts, unmet)
            if document is None:
                break
            del hosts[document]
            near = [position for its, position in ahead if its == document] if self.repeats else []
            positions = near or [position for _, position in ahead]
            # Checks with a source of their own are spread over the tasks still to come.
            strangers = ceil(sum(known.place is None for known in unmet) / (count - dealt))
            dealt += self._make_task(rater_id, document, positions, unmet, strangers)
        return dealt

    def _hosts(self, rater_id: int, ahead: set[int]) -> dict[int, bool]:
        """The campaign's documents, each with whether one more task on it would look usual to this rater."""
        had = set(self.campaign.tasks.filter(rater=rater_id).values_list("document", flat=True))
        documents = set(self.work.values_list("document", flat=True))
        return {pk: pk in ahead if self.repeats else pk not in had for pk in documents}

    def _make_task(
        self,
        rater_id: int,
        document: int,
        positions: Sequence[float],
        unmet: list[KnownAnswer],
        strangers: int,
    ) -> bool:
        """Takes the checks that it uses out of `unmet`."""
        model = random.choice(self.work.filter(document=document))
        rows = self._cover(model)
        placed = _place(rows, len(model.outputs), document, unmet, strangers)
        if not placed:
            return False
        task = Task.objects.create(
            campaign=self.campaign,
            kind=Kind.CHECK,
            document_id=document,
            outputs=model.outputs,
            rater_id=rater_id,
            words=model.words,
            position=nextafter(random.choice(positions or [model.position]), random.choice([-inf, inf])),
        )
        cover = {cell: (translation, None) for cell, translation in rows.items()}
        cells = cover | {cell: (known.translation_id, known.pk) for cell, known in placed.items()}
        insert_rows(
            Item,
            ["segment_id", "slot", "translation_id", "known_id"],
            ((*cell, *cells[cell]) for cell in sorted(cells)),
            campaign_id=self.campaign.pk,
            kind=Kind.CHECK,
            task_id=task.pk,
            rater_id=rater_id,
        )
        return True

    def _cover(self, model: Task) -> dict[tuple[int, int], int]:
        """For each segment and column that `model` asks for, some system's translation."""
        offered = defaultdict(list)
        asked = []
        items = Item.objects.live().filter(task__in=self.work.filter(document=model.document_id))
        for task, segment, output, translation in items.values_list(
            "task", "segment", "output", "translation"
        ):
            offered[segment].append(translation)
            if task == model.pk:
                asked.append((segment, model.outputs.index(output)))
        return {cell: random.choice(offered[cell[0]]) for cell in asked}


def _choose_host(hosts: dict[int, bool], unmet: Sequence[KnownAnswer]) -> int | None:
    """A document that looks usual if there is one, and among those one that a check belongs to."""
    homes = {known.place.document_id for known in unmet if known.place} & hosts.keys()
    possible = list(hosts if any(known.place is None for known in unmet) else homes)
    return max(possible, key=lambda pk: (hosts[pk], pk in homes, random.random()), default=None)


def _place(
    rows: Iterable[tuple[int, int]], columns: int, document: int, unmet: list[KnownAnswer], strangers: int
) -> dict[tuple[int, int], KnownAnswer]:
    """The checks for one task, by segment and column."""
    cells = list(rows)
    random.shuffle(cells)
    room = ceil(len(cells) / ROWS_PER_CHECK)
    placed: dict[int, KnownAnswer] = {}
    for known in unmet:
        if known.place and known.place.document_id == document and len(placed) < room:
            placed.setdefault(known.place.pk, known)
    free = list(dict.fromkeys(segment for segment, _ in cells if segment not in placed))
    foreign = [known for known in unmet if known.place is None][: min(strangers, room - len(placed))]
    placed.update(zip(free, foreign, strict=False))
    for known in placed.values():
        unmet.remove(known)
    # Beside a source of its own, a system's translation would make no sense: such a check fills its row.
    return {
        (segment, column): known
        for segment, known in placed.items()
        for column in ([random.randrange(columns)] if known.place else range(columns))
    }
