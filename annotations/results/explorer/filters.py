"""Which judgements a query asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from annotations.models.campaigns import Campaign
from annotations.models.corpus import Document, Output, SystemKind
from annotations.results.explorer.search import among, holding
from annotations.results.figures.drawing import OPERATIONS
from annotations.results.scores.scored_items import ScoredItems
from scoring.arrays import Floats, Mask, denoised, divide, sums
from scoring.mqm import in_category
from scoring.text import clean

# Fields of both a query and the scored items.
FLAGS = ("reused", "reviewed", "prefilled")
SORTS = {
    "": "Test set order",
    "worst": "Worst first",
    "best": "Best first",
    "disagreement": "Raters differ most",
}
SIDE_BY_SIDE_SORTS = {"": "First wins", "losses": "Second wins", "position": "Test set order"}

Ids = Sequence[int]


def _about(description: str = "", label: str | None = None, **options: object) -> Meta:
    return Meta(description=description, title=label, extra=options)


@dataclass(frozen=True)
class ExplorerQuery:
    output: Annotated[Ids, _about("Ids of outputs.", "System")] = ()
    versus: Annotated[Ids, _about("Ids of outputs to set beside those of `output`.", "Beside")] = ()
    test_set: Annotated[Ids, _about("Ids of test sets.")] = ()
    document: Annotated[Ids, _about("Ids of documents.")] = ()
    domain: str = ""
    rater: Annotated[Ids, _about("Ids of raters. A reviewed judgement is still its first rater's.")] = ()
    group: Annotated[str, _about("A group of raters.")] = ""
    category: Annotated[str, _about("Count only these errors: `Accuracy/Omission`. Commas join several.")] = (
        ""
    )
    severity: Annotated[str, _about("Count only these errors: `major`, or `major,critical`.")] = ""
    operation: Annotated[
        str, _about("Count only these edits.", "Edit", choices={o: o for o in OPERATIONS})
    ] = ""
    q: Annotated[str, _about("In the source, translation or post-edit.", "Text", max_length=200)] = ""
    sort: Annotated[
        str,
        _about("With `versus`, by default where `output` wins.", "Order", choices=SORTS | SIDE_BY_SIDE_SORTS),
    ] = ""
    kind: Annotated[str, _about(choices=SystemKind.choices)] = ""
    min_score: Annotated[float | None, _about("Of a single judgement.", "Score from")] = None
    max_score: Annotated[float | None, _about(label="Score up to")] = None
    min_words: Annotated[int | None, _about("In the source.", "Words from", min_value=0, max_value=10**6)] = (
        None
    )
    max_words: Annotated[int | None, _about(label="Words up to", min_value=0, max_value=10**6)] = None
    reused: Annotated[bool, _about("Only reused judgements.")] = False
    reviewed: Annotated[bool, _about("Only reviewed judgements.")] = False
    prefilled: Annotated[bool, _about("Only those that began from an earlier post-edit.")] = False
    changed: Annotated[bool, _about("With `versus`, only where the texts differ.", "Texts differ")] = False
    segment: Annotated[Ids, _about("Ids of segments.")] = ()
    item: Annotated[Ids, _about("Ids of items.")] = ()


def in_scope(campaign: Campaign, items: ScoredItems, outputs: Sequence[Output], query: ExplorerQuery) -> Mask:
    """The rows that the scores are taken over."""
    scope = np.ones(len(items.item), bool)
    for condition in _conditions(campaign, items, outputs, query):
        scope &= condition
    if query.q:
        scope &= holding(campaign, items, scope, outputs, clean(query.q))
    return scope


def _conditions(
    campaign: Campaign, items: ScoredItems, outputs: Sequence[Output], query: ExplorerQuery
) -> Iterator[Mask]:
    test_sets = {output.test_set_id for output in outputs}
    for name in ("document", "segment", "item"):
        if ids := getattr(query, name):
            yield np.isin(getattr(items, name), ids)
    if query.rater:
        yield np.isin(items.own_rater, query.rater)
    if query.output:
        yield np.isin(items.output, [*query.output, *query.versus])
    if query.test_set:
        yield np.isin(items.output, [one.pk for one in outputs if one.test_set_id in query.test_set])
    if query.kind:
        yield np.isin(items.output, [one.pk for one in outputs if one.system.kind == query.kind])
    if query.domain:
        yield among(items.document, Document.objects.filter(test_set__in=test_sets, domain=query.domain))
    if query.group:
        yield among(items.own_rater, campaign.project.raters.filter(group=query.group))
    if query.min_score is not None:
        yield denoised(divide(items.value, items.size)) >= denoised(query.min_score)
    if query.max_score is not None:
        # An empty translation left empty has no HTER, yet it is unedited.
        yield (denoised(divide(items.value, items.size)) <= denoised(query.max_score)) | (
            items.value + items.size == 0
        )
    if query.min_words is not None:
        yield items.words >= query.min_words
    if query.max_words is not None:
        yield items.words <= query.max_words
    for flag in FLAGS:
        if getattr(query, flag):
            yield getattr(items, flag)


class Finding(NamedTuple):
    # The part of a judgement's body that was searched.
    field: str
    # The rows that have what was asked for, and what that alone would add to each row's value.
    rows: Mask
    points: Floats


def findings(items: ScoredItems, query: ExplorerQuery) -> Iterator[Finding]:
    """Of the edits and the errors that the query asks for."""
    if query.operation:
        edits = items.counts[f"{query.operation}s"]
        yield Finding("post_edit", edits > 0, 100 * edits.astype(float))
    if not query.category and not query.severity:
        return
    # A comma joins several categories, unless it is part of one's name.
    whole = any(in_category(category, query.category) for category, _ in items.kinds)
    names = [query.category] if whole else [name for name in query.category.split(",") if name]
    severities = query.severity.lower().split(",")
    asked = np.array(
        [
            any(in_category(category, name) for name in names)
            and (not query.severity or severity in severities)
            for category, severity in items.kinds
        ],
        dtype=bool,
    )[items.error_kind]
    rows, count = items.error_row[asked], len(items.item)
    weights = items.kind_weights[items.error_kind[asked]]
    yield Finding("errors", np.bincount(rows, minlength=count) > 0, denoised(sums(rows, weights, count)))
