"""The judgements that count in a campaign's scores, read a batch at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count, islice
from typing import Any, NamedTuple

from django.db.models import F

from annotations.formats.inline import labelled
from annotations.formats.records import Body, ExportedJudgement, Tag
from annotations.formats.spans import moved_errors
from annotations.models.corpus import Output, Segment
from annotations.models.judgements import Judgement
from annotations.protocols import PROTOCOLS
from annotations.results.exports.request import ExportRequest
from scoring.text import without_tags

BATCH = 2_000
_JUDGEMENT = ("uuid", "body", "total_seconds", "origin", "created_at", "replaces")
_FIELDS = [
    *("output_id", "segment_id", "rater_id", "rater__group", "state", "taken_out", "left_out"),
    *("translation__text", "translation__tags", "review__body", "review__rater_id"),
    *(f"judgement__{name}" for name in _JUDGEMENT),
]


class ExportedSegment(NamedTuple):
    test_set_id: int
    position: int
    document: str
    domain: str
    number: int
    in_document: int
    external_id: str
    source: str
    tags: list[Tag]


def judged_rows(
    selection: ExportRequest, *, everything: bool = False
) -> Iterator[tuple[Output, ExportedSegment, ExportedJudgement]]:
    """By segment, then output, then slot. `everything` adds the work that is left out, and the `extras`."""
    reader, measure = _Reader(selection), _measurer(selection)
    items = selection.items(left_out=everything).order_by("segment_id", "output_id", "slot")
    # An output may have been added since the export began.
    rows = (row for row in items.values(*_FIELDS).iterator(BATCH) if row["output_id"] in reader.outputs)
    while batch := list(islice(rows, BATCH)):
        made = [reader.judged(row) for row in batch]
        measure(made)
        for row, judged in zip(batch, made, strict=True):
            if everything:
                judged.extras = reader.extras(row)
            yield reader.outputs[row["output_id"]], reader.places[row["segment_id"]], judged


def judgements_of(selection: ExportRequest, *, everything: bool = False) -> Iterator[ExportedJudgement]:
    return (judged for _, _, judged in judged_rows(selection, everything=everything))


class _Reader:
    """Turns an item's row of `_FIELDS` into what is written."""

    def __init__(self, selection: ExportRequest) -> None:
        self.campaign = selection.campaign
        self.outputs = {output.pk: output for output in selection.outputs}
        self.places = _places(selection)
        self.names = _rater_names(selection)

    def judged(self, row: dict[str, Any]) -> ExportedJudgement:
        output, place = self.outputs[row["output_id"]], self.places[row["segment_id"]]
        text, body, review = row["translation__text"], row["judgement__body"], row["review__body"]
        seconds = row["judgement__total_seconds"]
        return ExportedJudgement(
            judgement=str(row["judgement__uuid"]),
            protocol=self.campaign.protocol,
            test_set=output.test_set.name,
            document=place.document,
            domain=place.domain,
            segment_id=place.number,
            place_in_document=place.in_document,
            id_in_file=place.external_id,
            system=output.system.name,
            version=output.version.name,
            system_kind=output.system.kind,
            rater=self.names[row["rater_id"]],
            group=row["rater__group"],
            source=_bare(place.source),
            translation=_bare(text),
            body=_bare_body(review or body, place.source, text),
            figures={},
            seconds=None if row["state"] == "reused" else seconds,
            reused=row["state"] == "reused",
            origin=row["judgement__origin"],
            made_at=row["judgement__created_at"].isoformat(timespec="seconds"),
            reviewer=self.names[row["review__rater_id"]] if review else "",
            before_review=_bare_body(body, place.source, text) if review else None,
        )

    def extras(self, row: dict[str, Any]) -> dict[str, Any]:
        return {
            "left_out": "segment" if row["taken_out"] else "rater" if row["left_out"] else None,
            "corrected": list(self._corrected(row))[::-1],
            "inline_tags": self._inline_tags(row),
        }

    def _corrected(self, row: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """What its rater said before, the latest first."""
        texts = self.places[row["segment_id"]].source, row["translation__text"]
        earlier = self._replaced.get(row["judgement__replaces"])
        while earlier:
            yield {
                "judgement": str(earlier.uuid),
                **_bare_body(earlier.body, *texts),
                "seconds": earlier.seconds,
                "made_at": earlier.created_at.isoformat(timespec="seconds"),
            }
            earlier = self._replaced.get(earlier.replaces_id)

    @cached_property
    def _replaced(self) -> dict[int | None, Judgement]:
        return {one.pk: one for one in self.campaign.judgements.filter(replaced_by__isnull=False)}

    def _inline_tags(self, row: dict[str, Any]) -> dict[str, Any] | None:
        """The texts with each tag as its label, and the markup that the labels stand for."""
        place, own = self.places[row["segment_id"]], row["translation__tags"]
        tags = own + place.tags[len(own) :]
        if not tags:
            return None
        found = {
            "source": labelled(place.source, tags),
            "translation": labelled(row["translation__text"], tags),
        }
        if "post_edit" in (body := row["review__body"] or row["judgement__body"]):
            found["post_edit"] = labelled(body["post_edit"], tags)
        return found | {"tags": tags}


def _places(selection: ExportRequest) -> dict[int, ExportedSegment]:
    """Segments keep the numbers that their file gave them, where those are whole numbers and differ."""
    test_sets = {output.test_set_id: output.test_set.name for output in selection.outputs}
    segments = Segment.objects.filter(test_set__in=test_sets).order_by("test_set", "position")
    fields = ("pk", "external_id", "source", "tags", "test_set", "position", "document")
    labels = {"name": F("document__name"), "domain": F("document__domain"), "batch": F("document__is_batch")}
    rows = list(segments.values(*fields, **labels))
    ids = [row["external_id"] for row in rows]
    own_numbers = len({int(one) for one in ids if one.isdecimal() and len(one) < 16}) == len(rows)
    within: Counter[tuple[int, int | None]] = Counter()
    places = {}
    for number, row in enumerate(rows, 1):
        within[key := (row["test_set"], None if row["batch"] else row["document"])] += 1
        prefix = f"{test_sets[row['test_set']][:60]}/" if len(test_sets) > 1 else ""
        places[row["pk"]] = ExportedSegment(
            test_set_id=row["test_set"],
            position=row["position"],
            document="" if row["batch"] else prefix + row["name"],
            domain=row["domain"],
            number=int(row["external_id"]) if own_numbers else number,
            in_document=within[key],
            external_id=row["external_id"],
            source=row["source"],
            tags=row["tags"],
        )
    return places


def _rater_names(selection: ExportRequest) -> dict[int, str]:
    if not selection.pseudonyms:
        return dict(selection.campaign.project.raters.values_list("pk", "name"))
    # The same in every file of one campaign, whichever of its work that holds.
    numbers = count(1)
    known = selection.campaign.participants.order_by("pk").values_list("rater", flat=True)
    return defaultdict(lambda: f"rater{next(numbers)}", {pk: f"rater{next(numbers)}" for pk in known})


def _measurer(selection: ExportRequest) -> Callable[[list[ExportedJudgement]], None]:
    """A function that gives each of a list of judgements its figures, by the campaign's scoring profile."""
    # These load NumPy, which stays out of the web server's start-up.
    from annotations.selectors.profile import Profile
    from scoring.ter.score import score

    profile = Profile.of(selection.campaign)

    def by_edits(batch: list[ExportedJudgement]) -> None:
        texts = [one.translation for one in batch], [one.body["post_edit"] for one in batch]
        counts = score(*texts, profile.hter).segments
        for one, edits, tokens in zip(batch, counts.edits.tolist(), counts.tokens.tolist(), strict=True):
            one.figures = {"edits": edits, "tokens": tokens}

    def by_errors(batch: list[ExportedJudgement]) -> None:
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
