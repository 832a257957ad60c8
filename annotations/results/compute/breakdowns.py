"""Scores taken apart: by document, domain, length, value and kind of error."""

import numpy as np

from annotations.models.corpus import Document
from annotations.results.compute.comparison import Data, shared_rows
from annotations.results.scores.inputs import ReportInputs, listed
from scoring.arrays import Mask, divide, sums
from scoring.mqm import in_category

# The most source words of each class but the last.
LENGTHS = (5, 10, 15, 20, 25, 40)
MOST_DOMAINS = 20


def by_document(inputs: ReportInputs) -> Data:
    """Human and machine translations in each document, and each contender in the largest domains."""
    sheet = inputs.sheet
    ids, first, document = np.unique(sheet.document, return_index=True, return_inverse=True)
    stored = Document.objects.filter(test_set__in={output.test_set_id for output in inputs.snapshot.outputs})
    named = {pk: rest for pk, *rest in stored.values_list("pk", "name", "domain")}
    human = np.array([c.outputs[0].system.kind == "human" for c in inputs.contenders], bool)
    of_human = human[inputs.ratings.system]
    segments = np.bincount(document[np.unique(sheet.segment, return_index=True)[1]], minlength=len(ids))
    scores = [listed(inputs.scores(document, len(ids), rows)) for rows in (of_human, ~of_human)]
    rows = zip(ids.tolist(), segments.tolist(), *scores, sheet.in_batch[first], strict=True)

    domains, of_document = np.unique([named[pk][1] for pk in ids.tolist()], return_inverse=True)
    largest = np.sort(np.argsort(-np.bincount(of_document, segments), kind="stable")[:MOST_DOMAINS])
    in_domain = inputs.scores_within(of_document[document], len(domains))
    return {
        "documents": [[pk, *named[pk], *figures] for pk, *figures, batch in rows if not batch],
        "domains": {"names": domains[largest].tolist(), "scores": listed(in_domain[:, largest])},
    }


def by_length(inputs: ReportInputs) -> Data:
    part, parts = np.searchsorted(LENGTHS, inputs.sheet.words), len(LENGTHS) + 1
    segments = np.bincount(part[np.unique(inputs.sheet.segment, return_index=True)[1]], minlength=parts)
    return {
        "edges": LENGTHS,
        "segments": segments.tolist(),
        "scores": listed(inputs.scores_within(part, parts)),
        "all": listed(inputs.scores(part, parts)),
    }


def by_value(inputs: ReportInputs, scale: tuple[int, int]) -> Data:
    """Each contender's share of ratings at each value of a short scale, or in each fifth of a long one."""
    low, high = scale
    starts = np.arange(low, high + 1) if high - low < 10 else np.linspace(low, high, 5, endpoint=False)
    part = np.searchsorted(starts, inputs.sheet.value, side="right") - 1
    found = inputs.totals(1, inputs.ratings.system * len(starts) + part, inputs.count * len(starts))
    shares = divide(found.reshape(inputs.count, len(starts)), inputs.totals(1)[:, None])
    return {"starts": starts.tolist(), "shares": listed(shares)}


def by_error(inputs: ReportInputs, ranked: Mask) -> Data:
    """A row for each contender and a column for each kind. A score is its rates times the weights."""
    sheet, system = inputs.sheet, inputs.ratings.system
    shape = (inputs.count, len(sheet.kinds))
    place = system[sheet.error_row] * shape[1] + sheet.error_kind

    def tally(weight: np.ndarray) -> np.ndarray:
        return sums(place, weight[sheet.error_row], shape[0] * shape[1]).reshape(shape)

    def rates(rows: Mask | bool) -> list:
        return listed(np.nan_to_num(divide(tally(inputs.share * rows), inputs.totals(rows)[:, None])))

    return {
        "kinds": sheet.kinds,
        "weights": sheet.kind_weights.tolist(),
        "counts": tally(np.ones(len(system))).astype(int).tolist(),
        "rates": rates(True),
        # On the segments that decide the ranking.
        "shared_rates": rates(shared_rows(inputs.ratings, ranked) | ~ranked[system]),
        "words": inputs.totals(sheet.words).tolist(),
        "per_100_characters": listed(
            divide(100 * inputs.totals(sheet.value), inputs.totals(inputs.characters))
        ),
        "penalties": inputs.totals(sheet.value).tolist(),
        "cap": _at_the_cap(inputs),
    }


def _at_the_cap(inputs: ReportInputs) -> Data | None:
    scheme, own = inputs.campaign.scheme, inputs.own
    if not (scheme and scheme.max_errors):
        return None
    free = [category.name for category in scheme.choices if not category.counts] + ["Source issue"]
    counts = np.array([not any(in_category(kind[0], name) for name in free) for kind in own.kinds], bool)
    errors = sums(own.error_row, counts[own.error_kind], len(own.item))[own.counted]
    return {
        "limit": scheme.max_errors,
        "reached": int((errors >= scheme.max_errors).sum()),
        "of": len(errors),
    }


def top_category(category: str) -> str:
    """`Accuracy` for `accuracy/omission`."""
    name = category.partition("/")[0].strip(" !")
    return name[:1].upper() + name[1:] if name.islower() else name or "No category"
