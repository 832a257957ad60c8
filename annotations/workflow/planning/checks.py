"""Deal attention checks so that they look like work.

A task of checks is one more translation of a real document: as long as that document's other tasks, drawn
from the systems' own translations, and placed at random among the rater's open tasks. A known answer takes
the row that has its source. The other rows are there as cover, and count nowhere.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from math import ceil, inf, nextafter
from random import SystemRandom

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotations.db import insert_rows
from annotations.models.campaigns import Assignment, Campaign
from annotations.models.judgements import Kind
from annotations.models.people import Rater
from annotations.models.quality import KnownAnswer, Rules
from annotations.models.work import Item, ItemState, Task
from annotations.protocols import PROTOCOLS
from annotations.selectors.rater_status import documents_allowed

# A document full of bad translations would give itself away.
ROWS_PER_CHECK = 4

# A segment's id and a column.
Cell = tuple[int, int]

random = SystemRandom()


def add_due_checks(campaign: Campaign, rater_ids: Iterable[int]) -> None:
    """Give these raters the checks that their work calls for, under the caller's lock on the campaign."""
    dealer = Dealer(campaign)
    if dealer.checks and not dealer.one_at_a_time:
        for held in dealer.holdings(rater_ids).values():
            # A rater with no untouched task left would get the check alone.
            if held.ahead and (owed := dealer.owed(held)) > 0:
                dealer.deal(held, owed)


def remove_surplus_checks(campaign: Campaign, rater_ids: Iterable[int]) -> None:
    """Take back the untouched checks that the rest of these raters' work no longer hides or calls for."""
    dealer = Dealer(campaign)
    if not dealer.checks:
        return
    touched = Item.objects.filter(
        Q(judgement__isnull=False) | Q(draft__isnull=False) | Q(notes__isnull=False), task=OuterRef("pk")
    )
    for held in dealer.holdings(rater_ids).values():
        untouched = campaign.tasks.filter(~Exists(touched), rater=held.rater_id, kind=Kind.CHECK)
        for task in untouched.order_by("-position"):
            alone = not held.ahead or (dealer.repeats and task.document_id not in held.documents)
            if alone or dealer.owed(held) < 0:
                held.tasks[Kind.CHECK] -= task.items.live().exists()
                task.items.all().delete()
                task.delete()
    add_due_checks(campaign, rater_ids)


def deal_to_all(campaign: Campaign) -> None:
    add_due_checks(campaign, campaign.participants.active().values_list("rater", flat=True))


def drop_empty(campaign: Campaign) -> None:
    """Nobody need do the cover of a task that has lost its checks."""
    theirs = campaign.items.filter(kind=Kind.CHECK)
    still_checking = theirs.live().filter(known__isnull=False).values("task")
    theirs.filter(judgement=None).exclude(task__in=still_checking).update(taken_out=True)


def check_instead(campaign: Campaign, rater: Rater) -> bool:
    """Where the pool gives one task at a time, a check comes at a random turn, before a worker's last."""
    dealer = Dealer(campaign)
    if not (dealer.checks and dealer.one_at_a_time):
        return False
    held = dealer.holdings([rater.pk])[rater.pk]
    now = documents_allowed(campaign, rater) == 1 or random.random() < 1 / 2
    return now and dealer.owed(held, coming=1) > 0 and dealer.deal(held, 1) > 0


@dataclass
class Holding:
    """What one rater has been dealt."""

    rater_id: int
    # By kind.
    tasks: Counter[str] = field(default_factory=Counter)
    # Those of their ordinary tasks, and those of their checks.
    documents: set[int] = field(default_factory=set)
    checked: set[int] = field(default_factory=set)
    # By document, the positions of the ordinary tasks that they have not begun.
    ahead: dict[int, list[float]] = field(default_factory=dict)
    # The ids of known answers.
    met: set[int] = field(default_factory=set)


class Dealer:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        taken_out = campaign.sample.filter(segment=OuterRef("place")).exclude(taken_out="")
        usable = campaign.known_answers.filter(~Exists(taken_out), kind=Kind.CHECK, withdrawn=False)
        self.checks = list(usable.select_related("place").order_by("pk"))
        self.work = campaign.tasks.filter(kind=Kind.WORK)
        self.hosts: dict[int, Host] = {}

    @cached_property
    def rate(self) -> int:
        return Rules.of(self.campaign).check_rate

    @cached_property
    def documents(self) -> list[int]:
        return list(self.work.values_list("document", flat=True).distinct().order_by("document"))

    @cached_property
    def repeats(self) -> bool:
        """Whether raters are used to meeting a document several times running."""
        entries = self.campaign.campaign_outputs.values("output__test_set").annotate(outputs=Count("pk"))
        several = entries.filter(outputs__gt=1 + self.campaign.side_by_side)
        return not PROTOCOLS[self.campaign.protocol].rotates_systems and several.exists()

    @property
    def one_at_a_time(self) -> bool:
        return self.campaign.assignment == Assignment.POOL and not self.repeats

    def holdings(self, rater_ids: Iterable[int]) -> dict[int, Holding]:
        held = {rater_id: Holding(rater_id) for rater_id in rater_ids}
        items = Item.objects.live().filter(task=OuterRef("pk"))
        tasks = self.campaign.tasks.filter(Exists(items), rater__in=held, kind__in=[Kind.WORK, Kind.CHECK])
        begun = Exists(items.filter(judgement__isnull=False))
        for rater, kind, document, position, is_begun in tasks.values_list(
            "rater", "kind", "document", "position", begun
        ):
            held[rater].tasks[kind] += 1
            (held[rater].documents if kind == Kind.WORK else held[rater].checked).add(document)
            if kind == Kind.WORK and not is_begun:
                held[rater].ahead.setdefault(document, []).append(position)
        met = self.campaign.items.filter(kind=Kind.CHECK, rater__in=held, known__isnull=False)
        for rater, known in met.values_list("rater", "known"):
            held[rater].met.add(known)
        return held

    def owed(self, held: Holding, coming: int = 0) -> int:
        """Below 0 where they have more than their work calls for."""
        return ceil(self.rate * (held.tasks[Kind.WORK] + coming) / 100) - held.tasks[Kind.CHECK]

    def deal(self, held: Holding, count: int) -> int:
        """Up to `count` tasks of checks that the rater has not met. Returns how many that was."""
        unmet = [known for known in self.checks if known.pk not in held.met]
        random.shuffle(unmet)
        # Whether one more task on a document would look usual to this rater.
        seen = held.documents | held.checked
        usual = {pk: pk in held.ahead if self.repeats else pk not in seen for pk in self.documents}
        dealt = 0
        while dealt < count and (document := _choose_host(usual, unmet)):
            # Among runs of one document a single task stands out, which only a rater's first check is worth.
            if not usual.pop(document) and self.repeats and (dealt or held.tasks[Kind.CHECK]):
                break
            # Checks with a source of their own are spread over the tasks still to come.
            strangers = ceil(sum(known.place is None for known in unmet) / (count - dealt))
            dealt += self._make_task(held, document, unmet, strangers)
        return dealt

    def _make_task(self, held: Holding, document: int, unmet: list[KnownAnswer], strangers: int) -> bool:
        """Takes the checks that it uses out of `unmet`."""
        if document not in self.hosts:
            self.hosts[document] = Host(self.work.filter(document=document))
        model, cover = self.hosts[document].likeness()
        placed = _place(cover, document, unmet, strangers)
        if not placed:
            return False
        near = held.ahead.get(document) if self.repeats else None
        beside = random.choice(near or [*chain(*held.ahead.values())] or [model.position])
        task = Task.objects.create(
            campaign=self.campaign,
            kind=Kind.CHECK,
            document_id=document,
            outputs=model.outputs,
            rater_id=held.rater_id,
            words=model.words,
            position=nextafter(beside, random.choice([-inf, inf])),
        )
        cells: dict[Cell, tuple[int, int | None]] = {cell: (text, None) for cell, text in cover.items()}
        cells |= {cell: (known.translation_id, known.pk) for cell, known in placed.items()}
        insert_rows(
            Item,
            ["segment_id", "slot", "translation_id", "known_id"],
            ((*cell, *cells[cell]) for cell in sorted(cells)),
            campaign_id=self.campaign.pk,
            kind=Kind.CHECK,
            state=ItemState.TO_DO,
            task_id=task.pk,
            rater_id=held.rater_id,
        )
        return True


class Host:
    """The ordinary tasks of one document."""

    def __init__(self, tasks: QuerySet[Task]) -> None:
        self.tasks = tasks.order_by("pk").in_bulk()
        self.asked: dict[int, list[Cell]] = defaultdict(list)
        self.offered: dict[int, list[int]] = defaultdict(list)
        items = Item.objects.live().filter(task__in=tasks).order_by("pk")
        for task, segment, output, translation in items.values_list(
            "task", "segment", "output", "translation"
        ):
            self.asked[task].append((segment, self.tasks[task].outputs.index(output)))
            self.offered[segment].append(translation)

    def likeness(self) -> tuple[Task, dict[Cell, int]]:
        """One of the tasks, and for each cell that it asks for, some system's translation."""
        model = self.tasks[random.choice(list(self.asked or self.tasks))]
        return model, {cell: random.choice(self.offered[cell[0]]) for cell in self.asked.get(model.pk, ())}


def _choose_host(hosts: dict[int, bool], unmet: Sequence[KnownAnswer]) -> int | None:
    """A document that looks usual if there is one, and among those one that a check belongs to."""
    homes = {known.place.document_id for known in unmet if known.place} & hosts.keys()
    possible = sorted(hosts if any(known.place is None for known in unmet) else homes)
    return max(possible, key=lambda pk: (hosts[pk], pk in homes, random.random()), default=None)


def _place(
    cover: Iterable[Cell], document: int, unmet: list[KnownAnswer], strangers: int
) -> dict[Cell, KnownAnswer]:
    """The checks for one task. Each takes a cell that the task asks for, where its row has one."""
    cells = list(cover)
    random.shuffle(cells)
    columns = dict(cells)
    room = ceil(len(cells) / ROWS_PER_CHECK)
    placed: dict[int, KnownAnswer] = {}
    for known in unmet:
        if known.place and known.place.document_id == document and len(placed) < room:
            placed.setdefault(known.place.pk, known)
    free = [segment for segment in columns if segment not in placed]
    foreign = [known for known in unmet if known.place is None][: min(strangers, room - len(placed))]
    placed.update(zip(free, foreign, strict=False))
    for known in placed.values():
        unmet.remove(known)
    return {(segment, columns.get(segment, cells[0][1])): known for segment, known in placed.items()}
