"""What post-edits show beyond HTER: the operations, the commonest edits, and how alike editors edit."""

from collections import Counter

import numpy as np

from annotations.models.judgements import Judgement
from annotations.results.compute.comparison import Data
from annotations.results.scores.inputs import ReportInputs, at_most, listed
from annotations.results.scores.measures import COUNTS, Edits
from scoring.agreement import rater_pairs
from scoring.arrays import Ints, defined, divide, joint, sums
from scoring.ter.score import score

# These two figures need the texts again, so in a large campaign they come from a sample.
MOST_POST_EDITS = 5000
MOST_PAIRS = 2000
MOST_FREQUENT = 100


def operations(inputs: ReportInputs, measure: Edits) -> Data:
    sheet, outputs = inputs.sheet, inputs.snapshot.outputs
    rows, place = inputs.judged.rows(sheet.judgement), inputs.place(sheet.output)
    numbers = inputs.judged.numbers
    totals = np.column_stack([inputs.totals(column[rows], place, len(outputs)) for column in numbers.T])

    def counts(variant: int) -> dict[str, list[float]]:
        own = totals[:, variant * len(COUNTS) : (variant + 1) * len(COUNTS)].tolist()
        return {str(output.pk): row for output, row in zip(outputs, own, strict=True)}

    return {
        "variants": [
            {"tokenizer": settings.tokenizer, "signature": settings.signature, "counts": counts(n)}
            for n, settings in enumerate(measure.variants)
        ],
        "missing_segmenter": measure.missing_segmenter,
        "weighted": listed(divide(100 * inputs.totals(numbers[rows, -2]), inputs.totals(sheet.size))),
        "weighted_signature": measure.profile.hter.weighted_signature,
        "unedited": listed(divide(inputs.totals(sheet.value == 0), inputs.totals(1))),
        "exhausted": int(numbers[np.unique(rows[numbers[rows, -1] > 0]), -1].sum()),
    }


def frequent_edits(inputs: ReportInputs) -> Data:
    """Each edit with its count in every contender."""
    edited = np.flatnonzero(inputs.sheet.value > 0)
    rows = at_most(edited, MOST_POST_EDITS)
    texts = _texts(inputs.sheet.judgement[rows])
    found = []
    for system in range(inputs.count):
        own = [
            texts[pk] for pk in inputs.sheet.judgement[rows[inputs.ratings.system[rows] == system]].tolist()
        ]
        translations, post_edits = [pair[0] for pair in own], [pair[1] for pair in own]
        found.append(
            score(translations, post_edits, inputs.measure.profile.hter, frequent=True).frequent_edits
        )
    total: Counter[tuple[str, str, str]] = Counter()
    for counter in found:
        total.update(counter)
    edits = [[*edit, [counter[edit] for counter in found]] for edit, _ in total.most_common(MOST_FREQUENT)]
    return {"edits": edits, "from": len(rows), "of": len(edited)}


def consistency(inputs: ReportInputs) -> tuple[Data, dict[tuple[int, int], float | None]]:
    """The TER between two editors' post-edits of one translation, both ways round: overall and by pair."""
    ratings, judgements = inputs.independent, inputs.own.judgement[inputs.own.counted]
    first, second = rater_pairs(ratings)
    chosen = at_most(np.arange(len(first)), MOST_PAIRS)
    one, other = np.append(first[chosen], second[chosen]), np.append(second[chosen], first[chosen])
    texts = _texts(judgements[one])
    sides = [[texts[pk][1] for pk in judgements[rows].tolist()] for rows in (one, other)]
    counts = score(sides[0], sides[1], inputs.measure.profile.hter).segments
    a, b = np.tile(ratings.rater[first[chosen]], 2), np.tile(ratings.rater[second[chosen]], 2)
    _, sample, pair = np.unique(joint(a, b), return_index=True, return_inverse=True)
    rates = divide(100 * sums(pair, counts.edits, len(sample)), sums(pair, counts.tokens, len(sample)))
    overall = {
        "ter": defined(divide(100 * counts.edits.sum(), counts.tokens.sum())),
        "ter_pairs": len(chosen),
    }
    editors = zip(a[sample].tolist(), b[sample].tolist(), strict=True)
    return overall, dict(zip(editors, listed(rates), strict=True))


def _texts(ids: Ints) -> dict[int, tuple[str, str]]:
    """The translation and the post-edit of each judgement."""
    rows = Judgement.objects.filter(pk__in=np.unique(ids).tolist()).values_list(
        "pk", "translation__text", "body"
    )
    return {pk: (translation, body["post_edit"]) for pk, translation, body in rows}
