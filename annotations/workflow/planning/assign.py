"""Deal the items that need a person to raters, as tasks of one document each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from django.db.models import Max
from django.utils import timezone

from annotations.models.campaigns import Campaign
from annotations.models.judgements import Kind
from annotations.models.work import Task
from annotations.protocols import PROTOCOLS
from annotations.workflow.planning.wants import Want
from annotations.workflow.revisions import COUNTED
from annotations.workflow.signals import work_dealt


class Loads:
    """The source words that each rater has been given, in all and by what they were."""

    def __init__(self, campaign: Campaign) -> None:
        # Post-editing rotates systems over editors. In a rating, one rater sees all outputs of a document.
        self.rotates = PROTOCOLS[campaign.protocol].edits_text and not campaign.side_by_side
        self.systems = dict(campaign.entries.values_list("output_id", "output__system_id"))
        self.total: Counter[int] = Counter()
        self.by_system: Counter[tuple[int, int | None]] = Counter()
        self.by_document: Counter[tuple[int, int]] = Counter()
        self.held: set[tuple[int, int, int | None]] = set()
        tasks = campaign.tasks.filter(kind__in=COUNTED, rater__isnull=False)
        for rater, document, outputs, words in tasks.values_list("rater", "document", "outputs", "words"):
            self.add(rater, document, self.system(outputs[0] if outputs else None), words)

    def system(self, output_id: int | None) -> int | None:
        return self.systems.get(output_id) if self.rotates and output_id else None

    def add(self, rater: int, document: int, system: int | None, words: int) -> None:
        self.total[rater] += words
        self.by_system[rater, system] += words
        self.by_document[rater, document] += 1
        self.held.add((rater, document, system))

    def ranked(self, raters: Sequence[int], document: int, system: int | None) -> list[int]:
        """Whoever had this before, then who has seen the document least, then the lightest load."""
        return sorted(
            raters,
            key=lambda rater: (
                (rater, document, system) not in self.held,
                self.by_document[rater, document] if self.rotates else 0,
                self.by_system[rater, system] + self.total[rater],
            ),
        )


def choose_raters(campaign: Campaign, fresh: Sequence[Want], raters: Sequence[int]) -> None:
    """Give each item the best of `raters` who may do it. With none, it goes to the pool."""
    loads = Loads(campaign)
    pieces = defaultdict(list)
    sizes: Counter[int] = Counter()
    for want in fresh:
        pieces[want.document_id, loads.system(want.output_id)].append(want)
        sizes[want.document_id] += want.words
    # The longest first, so that short ones even out the loads.
    for document, system in sorted(pieces, key=lambda piece: (-sizes[piece[0]], piece[0])):
        ranked = loads.ranked(raters, document, system)
        given: Counter[int] = Counter()
        for want in pieces[document, system]:
            barred = want.barred
            want.rater_id = next((rater for rater in ranked if rater not in barred), None)
            if want.rater_id:
                given[want.rater_id] += want.words
        for rater, words in given.items():
            loads.add(rater, document, system, words)


def make_tasks(campaign: Campaign, fresh: Sequence[Want], *, claimed: bool = False) -> None:
    """Gather items that have their rater into tasks, in a shuffled order that is stored."""
    random = Random(f"{campaign.pk} {campaign.revision} {len(fresh)}")
    bundles: dict[tuple[int, str, int | None, int], dict[int | None, list[Want]]] = defaultdict(dict)
    seats: Counter[object] = Counter()
    for want in fresh:
        # In the pool, the slots of one cell must lie in different tasks.
        seat = 0 if want.rater_id else seats[want.cell]
        seats[want.cell] += not want.rater_id
        bundle = bundles[want.document_id, want.kind, want.rater_id, seat]
        bundle.setdefault(want.output_id, []).append(want)

    start = (campaign.tasks.aggregate(last=Max("position"))["last"] or 0) // 1 + 1
    documents = sorted({want.document_id for want in fresh})
    places = {document: place for place, document in enumerate(documents)}
    # An editor who has a document twice meets it again as late as possible.
    gap = len(documents) if PROTOCOLS[campaign.protocol].edits_text else 0
    partners = _partners(campaign) if campaign.side_by_side else {}
    claimed_at = timezone.now() if claimed else None
    made = []
    for (document, kind, rater, _), by_output in bundles.items():
        pages = _pages(list(by_output), partners if kind == Kind.WORK else {}, random)
        for number, page in enumerate(pages):
            wants = [want for output in page for want in by_output.pop(output, ())]
            task = Task(
                campaign=campaign,
                kind=kind,
                document_id=document,
                outputs=[output for output in page if output],
                rater_id=rater,
                words=sum(want.words for want in wants),
                position=start + places[document] + number * gap + number / len(pages),
                claimed_at=claimed_at,
            )
            made.append((task, wants))
    made.sort(key=lambda pair: pair[0].position)
    Task.objects.bulk_create([task for task, _ in made])
    for task, wants in made:
        for want in wants:
            want.task_id = task.pk


def announce(campaign: Campaign, dealt: Sequence[Want]) -> None:
    if rater_ids := {want.rater_id for want in dealt if want.rater_id}:
        work_dealt.send(Campaign, campaign=campaign, rater_ids=rater_ids)


def _partners(campaign: Campaign) -> dict[int | None, list[int]]:
    """For each output, the others of its test set."""
    test_sets = dict(campaign.entries.values_list("output_id", "output__test_set_id"))
    return {
        output: [other for other in test_sets if other != output and test_sets[other] == test_set]
        for output, test_set in test_sets.items()
    }


def _pages(
    outputs: list[int | None], partners: dict[int | None, list[int]], random: Random
) -> list[list[int | None]]:
    """One output a page, or two where there are `partners`. An odd one gets a partner as context."""
    random.shuffle(outputs)
    width = 2 if partners else 1
    pages = [outputs[start : start + width] for start in range(0, len(outputs), width)]
    if len(pages[-1]) < width and (others := partners[pages[-1][0]]):
        pages[-1].insert(random.randrange(2), random.choice(others))
    return pages
