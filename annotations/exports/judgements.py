"""The judgements that count in a campaign's scores, read a batch at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import NamedTuple

from django.db.models import Sum

from annotations.exports.selection import Selection
from annotations.formats.records import Body, Judged
from annotations.formats.spans import moved_errors
from annotations.models.corpus import Output, Segment
from annotations.models.judgements import Judgement
from annotations.protocols import PROTOCOLS
from scoring.text import without_tags

BATCH = 2_000
_FIELDS = [
    *("output_id", "segment_id", "rater_id", "reused", "translation__text"),
    *("review__body", "review__rater_id"),
    *(
        f"judgement__{name}"
        for name in ("uuid", "body", "group", "seconds", "origin", "created_at", "made_for")
    ),
]


class Place(NamedTuple):
    test_set_id: int
    position: int
    document: str
    domain: str
    number: int
    in_document: int
    external_id: str
    source: str


def judged_rows(selection: Selection) -> Iterator[tuple[Output, Place, Judged]]:
    """By segment, then output, then slot."""
    campaign = selection.campaign
    outputs = {output.pk: output for output in selection.outputs}
    places = _places(selection)
    names = _rater_names(selection)
    corrected = Judgement.objects.filter(campaign=campaign, replaces__isnull=False, made_for__isnull=False)
    chains = Judgement.objects.filter(campaign=campaign, made_for__in=corrected.values("made_for"))
    times = {row[:2]: row[2] for row in chains.values_list("made_for", "rater").annotate(Sum("seconds"))}
    measure = _measurer(selection)
    rows = selection.items().order_by("segment_id", "output_id", "slot").values_list(*_FIELDS).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        made = []
        for output_id, segment, rater, reused, text, review, reviewer, *judgement in batch:
            if (output := outputs.get(output_id)) is None:
                continue  # Added since the export began.
            uuid, body, group, seconds, origin, made_at, item = judgement
            place = places[segment]
            judged = Judged(
                judgement=str(uuid),
                protocol=campaign.protocol,
                test_set=output.test_set.name,
                document=place.document,
                domain=place.domain,
                segment_id=place.number,
                place_in_document=place.in_document,
                id_in_file=place.external_id,
                system=output.system.name,
                version=output.version,
                system_kind=output.system.kind,
                rater=names[rater],
                group=group,
                source=_bare(place.source),
                translation=_bare(text),
                body=_bare_body(review or body, place.source, text),
                figures={},
                seconds=None if reused else times.get((item, rater), seconds),
                reused=reused,
                origin=origin,
                made_at=made_at.isoformat(timespec="seconds"),
                reviewer=names[reviewer] if review else "",
                before_review=_bare_body(body, place.source, text) if review else None,
            )
            made.append((output, place, judged))
        measure([judged for _, _, judged in made])
        yield from made


def judgements_of(selection: Selection) -> Iterator[Judged]:
    return (judged for _, _, judged in judged_rows(selection))


def _places(selection: Selection) -> dict[int, Place]:
    """Segments keep the numbers that their file gave them, where those are whole numbers and differ."""
    test_sets = {output.test_set_id: output.test_set.name for output in selection.outputs}
    segments = Segment.objects.filter(test_set__in=test_sets).order_by("test_set", "position")
    fields = ("test_set", "position", "document", "document__name", "document__domain", "document__is_batch")
    rows = list(segments.values_list("pk", "external_id", "source", *fields))
    own = {int(row[1]) for row in rows if row[1].isdecimal() and len(row[1]) < 16}
    within: Counter[tuple[int, int | None]] = Counter()
    places = {}
    for number, (pk, name, source, test_set, position, document_id, document, domain, batch) in enumerate(
        rows, 1
    ):
        within[key := (test_set, None if batch else document_id)] += 1
        if batch:
            document = ""
        elif len(test_sets) > 1:
            document = f"{test_sets[test_set][:60]}/{document}"
        number = int(name) if len(own) == len(rows) else number
        places[pk] = Place(test_set, position, document, domain, number, within[key], name, source)
    return places


def _rater_names(selection: Selection) -> dict[int, str]:
    if not selection.pseudonyms:
        return dict(selection.campaign.project.raters.values_list("pk", "name"))
    # The same in every file of one campaign, whichever of its work that holds.
    numbers = count(1)
    known = selection.campaign.participants.order_by("pk").values_list("rater", flat=True)
    return defaultdict(lambda: f"rater{next(numbers)}", {pk: f"rater{next(numbers)}" for pk in known})


def _measurer(selection: Selection) -> Callable[[list[Judged]], None]:
    """A function that gives each of a list of judgements its figures, by the campaign's scoring profile."""
    # These load NumPy, which stays out of the web server's start-up.
    from annotations.reports.profile import Profile
    from scoring.ter.score import score

    profile = Profile.of(selection.campaign)

    def by_edits(batch: list[Judged]) -> None:
        texts = [one.translation for one in batch], [one.body["post_edit"] for one in batch]
        counts = score(*texts, profile.hter).segments
        for one, edits, tokens in zip(batch, counts.edits.tolist(), counts.tokens.tolist(), strict=True):
            one.figures = {"edits": edits, "tokens": tokens}

    def by_errors(batch: list[Judged]) -> None:
        for one in batch:
            one.figures = {"penalty": profile.weights.penalty(one.body["errors"])}

    measures = {"edits": by_edits, "errors": by_errors}
    return measures.get(PROTOCOLS[selection.campaign.protocol].measure, lambda batch: None)


def _bare(text: str) -> str:
    return without_tags(text).strip()


def _bare_body(body: Body, source: str, translation: str) -> Body:
    if "post_edit" in body:
        return body | {"post_edit": _bare(body["post_edit"])}
    if errors := body.get("errors"):
        for side, text in (("source", source), ("target", translation)):
            errors = moved_errors(errors, side, text, _bare(text))
        return body | {"errors": errors}
    return body
