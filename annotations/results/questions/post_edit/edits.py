"""What post-edits show beyond HTER: the operations, the commonest edits, and how alike editors edit."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from annotations.models.judgements import Judgement
from annotations.results.questions.post_edit.measure import COUNTS, EditMeasure
from annotations.results.schema import (
    EditCounts,
    EditData,
    FrequentEdit,
    FrequentEdits,
    RaterPair,
    StoredAgreement,
    Tokenization,
)
from annotations.results.scores.inputs import ReportInputs, at_most, listed
from scoring.agreement import rater_pairs
from scoring.arrays import Ints, defined, divide, joint, sums
from scoring.ter.score import score

# These two figures need the texts again, so in a large campaign they come from a sample.
MOST_POST_EDITS = 5000
MOST_PAIRS = 2000
MOST_FREQUENT = 100


def count_edits(inputs: ReportInputs, measure: EditMeasure) -> EditData:
    outputs, place = inputs.snapshot.outputs, inputs.place(inputs.items.output)
    rows, numbers = inputs.measured.rows(inputs.items.judgement), inputs.measured.numbers

    def counts(prefix: str) -> dict[int, EditCounts]:
        totals = {name: inputs.totals(numbers[prefix + name][rows], place, len(outputs)) for name in COUNTS}
        return {
            output.pk: EditCounts(**{name: float(column[n]) for name, column in totals.items()})
            for n, output in enumerate(outputs)
        }

    weighted, tokens = (inputs.totals(numbers[name][rows]) for name in ("weighted_edits", "tokens"))
    return EditData(
        variants=[
            Tokenization(one.tokenizer, one.signature, counts(prefix))
            for prefix, one in measure.variants.items()
        ],
        missing_segmenter=measure.missing_segmenter,
        weighted=listed(divide(100 * weighted, tokens)),
        weighted_signature=inputs.profile.hter.weighted_signature,
        unedited=listed(divide(inputs.totals(numbers["edits"][rows] == 0), inputs.totals(1))),
        exhausted=len(np.unique(rows[numbers["over_budget"][rows] > 0])),
    )


def frequent_edits(inputs: ReportInputs) -> FrequentEdits:
    """Each edit with its count in every version."""
    edited = np.flatnonzero(inputs.number("edits") > 0)
    rows = at_most(edited, MOST_POST_EDITS)
    texts = _texts(inputs.items.judgement[rows])
    found = []
    for system in range(inputs.count):
        own = [
            texts[pk] for pk in inputs.items.judgement[rows[inputs.ratings.system[rows] == system]].tolist()
        ]
        translations, post_edits = [one.translation for one in own], [one.post_edit for one in own]
        found.append(score(translations, post_edits, inputs.profile.hter, frequent=True).frequent_edits)
    total: Counter[tuple[str, str, str]] = Counter()
    for counter in found:
        total.update(counter)
    edits = [
        FrequentEdit(*edit, [counter[edit] for counter in found])
        for edit, _ in total.most_common(MOST_FREQUENT)
    ]
    return FrequentEdits(edits, len(rows), len(edited))


def compare_editors(inputs: ReportInputs, overall: StoredAgreement, pairs: list[RaterPair]) -> None:
    """Fill in the TER between two editors' post-edits of one translation, taken both ways round."""
    ratings, judgements = inputs.independent, inputs.own.judgement[inputs.own.counted]
    first, second = rater_pairs(ratings)
    chosen = at_most(np.arange(len(first)), MOST_PAIRS)
    one, other = np.append(first[chosen], second[chosen]), np.append(second[chosen], first[chosen])
    texts = _texts(judgements[one])
    these, those = [[texts[pk].post_edit for pk in judgements[rows].tolist()] for rows in (one, other)]
    counts = score(these, those, inputs.profile.hter).segments
    a, b = np.tile(ratings.rater[first[chosen]], 2), np.tile(ratings.rater[second[chosen]], 2)
    _, sample, pair = np.unique(joint(a, b), return_index=True, return_inverse=True)
    rates = divide(100 * sums(pair, counts.edits, len(sample)), sums(pair, counts.tokens, len(sample)))
    overall.ter, overall.ter_pairs = (
        defined(divide(100 * counts.edits.sum(), counts.tokens.sum())),
        len(chosen),
    )
    by_editors = dict(
        zip(zip(a[sample].tolist(), b[sample].tolist(), strict=True), listed(rates), strict=True)
    )
    for editors in pairs:
        editors.ter = by_editors.get((editors.a, editors.b))


class _Texts(NamedTuple):
    translation: str
    post_edit: str


def _texts(ids: Ints) -> dict[int, _Texts]:
    rows = Judgement.objects.filter(pk__in=np.unique(ids).tolist()).values_list(
        "pk", "translation__text", "body"
    )
    return {pk: _Texts(translation, body["post_edit"]) for pk, translation, body in rows}
