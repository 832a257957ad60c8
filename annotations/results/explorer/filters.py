"""Which judgements a query asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from annotations.models.campaigns import Campaign
from annotations.models.corpus import Document, Output
from annotations.results.explorer.search import among, holding
from annotations.results.figures.drawing import OPERATIONS
from annotations.results.scores.scored_items import ScoredItems
from scoring.arrays import Floats, Mask, divide, settled, sums
from scoring.mqm import in_category
from scoring.text import clean

# Fields of both a query and a sheet.
FLAGS = ("reused", "reviewed", "prefilled")


@dataclass(frozen=True)
class ExplorerQuery:
    """`views.explorer_form` says what each field means."""

    output: Sequence[int] = ()
    versus: Sequence[int] = ()
    test_set: Sequence[int] = ()
    document: Sequence[int] = ()
    segment: Sequence[int] = ()
    item: Sequence[int] = ()
    rater: Sequence[int] = ()
    group: str = ""
    domain: str = ""
    kind: str = ""
    category: str = ""
    severity: str = ""
    operation: str = ""
    min_score: float | None = None
    max_score: float | None = None
    min_words: int | None = None
    max_words: int | None = None
    q: str = ""
    reused: bool = False
    reviewed: bool = False
    prefilled: bool = False
    changed: bool = False
    sort: str = ""


def in_scope(campaign: Campaign, sheet: ScoredItems, outputs: Sequence[Output], query: ExplorerQuery) -> Mask:
    """The rows that the scores are taken over."""
    scope = np.ones(len(sheet.item), bool)
    for condition in _conditions(campaign, sheet, outputs, query):
        scope &= condition
    if query.q:
        scope &= holding(campaign, sheet, scope, outputs, clean(query.q))
    return scope


def _conditions(
    campaign: Campaign, sheet: ScoredItems, outputs: Sequence[Output], query: ExplorerQuery
) -> Iterator[Mask]:
    test_sets = {output.test_set_id for output in outputs}
    for name in ("document", "segment", "item", "rater"):
        if ids := getattr(query, name):
            yield np.isin(getattr(sheet, name), ids)
    if query.output:
        yield np.isin(sheet.output, [*query.output, *query.versus])
    if query.test_set:
        yield np.isin(sheet.output, [one.pk for one in outputs if one.test_set_id in query.test_set])
    if query.kind:
        yield np.isin(sheet.output, [one.pk for one in outputs if one.system.kind == query.kind])
    if query.domain:
        yield among(sheet.document, Document.objects.filter(test_set__in=test_sets, domain=query.domain))
    if query.group:
        yield among(sheet.rater, campaign.project.raters.filter(group=query.group))
    if query.min_score is not None:
        yield settled(divide(sheet.value, sheet.size)) >= settled(query.min_score)
    if query.max_score is not None:
        # An empty translation left empty has no HTER, yet it is unedited.
        yield (settled(divide(sheet.value, sheet.size)) <= settled(query.max_score)) | (
            sheet.value + sheet.size == 0
        )
    if query.min_words is not None:
        yield sheet.words >= query.min_words
    if query.max_words is not None:
        yield sheet.words <= query.max_words
    for flag in FLAGS:
        if getattr(query, flag):
            yield getattr(sheet, flag)


def findings(sheet: ScoredItems, query: ExplorerQuery) -> tuple[Mask, Floats] | None:
    """The rows that have the errors or edits asked for, and what those alone add to each row's value."""
    if query.operation:
        edits = sheet.operations[:, OPERATIONS.index(query.operation)]
        return edits > 0, 100 * edits.astype(float)
    if not query.category and not query.severity:
        return None
    # A comma joins several categories, unless it is part of one's name.
    whole = any(in_category(category, query.category) for category, _ in sheet.kinds)
    names = [query.category] if whole else [name for name in query.category.split(",") if name]
    severities = query.severity.lower().split(",")
    asked = np.array(
        [
            any(in_category(category, name) for name in names)
            and (not query.severity or severity in severities)
            for category, severity in sheet.kinds
        ],
        dtype=bool,
    )[sheet.error_kind]
    rows, count = sheet.error_row[asked], len(sheet.item)
    weights = sheet.kind_weights[sheet.error_kind[asked]]
    return np.bincount(rows, minlength=count) > 0, settled(sums(rows, weights, count))
