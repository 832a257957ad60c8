"""HTER and the edits behind it: the operations, the commonest edits, and how alike editors edit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields

import numpy as np

from annotations.formats.records import Body
from annotations.models.judgements import Judgement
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
from annotations.results.scores.measured import Measure, Numbers
from annotations.selectors.profile import Profile
from scoring.agreement import rater_pairs
from scoring.arrays import Floats, Ints, defined, divide, joint, sums
from scoring.ter import engine
from scoring.ter.morphemes import missing_segmenter
from scoring.ter.score import score

COUNTS = [one.name for one in fields(EditCounts)]
# Before the names of the counts under the other tokenizer of Mayor et al.'s Table 1.
OTHER = "other_"
# These two figures need the texts again, so in a large campaign they come from a sample.
MOST_POST_EDITS = 5000
MOST_PAIRS = 2000
MOST_FREQUENT = 100


class EditMeasure(Measure):
    reads_text = True
    filters = ("insertions", "deletions", "substitutions", "shifts")

    def __init__(self, profile: Profile, *, scored: bool) -> None:
        super().__init__(profile, scored=scored)
        settings = profile.hter
        self.missing_segmenter = missing_segmenter(settings.language)
        # By the prefix of their counts.
        self.variants = {"": settings}
        if not self.missing_segmenter:
            other = "words" if settings.tokenizer == "morphemes" else "morphemes"
            self.variants[OTHER] = settings.with_tokenizer(other)
        self.stamp = " ".join(
            [settings.weighted_signature, *(one.signature for one in self.variants.values())]
        )

    def is_ready(self) -> bool:
        return engine.is_compiled() or engine.ready()

    def signature(self, score_name: str) -> str:
        return self.profile.hter.signature

    def numbers(self, bodies: Sequence[Body], translations: Sequence[str]) -> Numbers:
        post_edits = [body["post_edit"] for body in bodies]
        numbers: Numbers = {}
        for prefix, settings in self.variants.items():
            found = score(translations, post_edits, settings, weighted=not prefix).segments
            names = COUNTS if prefix else [*COUNTS, "weighted_edits", "over_budget"]
            numbers |= {prefix + name: getattr(found, name) for name in names}
        return numbers

    def exported(self, bodies: Sequence[Body], translations: Sequence[str]) -> Numbers:
        found = score(translations, [body["post_edit"] for body in bodies], self.profile.hter).segments
        return {name: getattr(found, name) for name in ("edits", "tokens")}

    def score(self, numbers: Numbers, penalties: Floats) -> tuple[Floats, Floats]:
        return 100.0 * numbers["edits"], 1.0 * numbers["tokens"]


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
    translations, post_edits = _texts(inputs.items.judgement[rows])
    found = []
    for system in range(inputs.count):
        own = inputs.items.judgement[rows[inputs.ratings.system[rows] == system]].tolist()
        before, after = [translations[pk] for pk in own], [post_edits[pk] for pk in own]
        found.append(score(before, after, inputs.profile.hter, frequent=True).frequent_edits)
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
    _, post_edits = _texts(judgements[one])
    these, those = [[post_edits[pk] for pk in judgements[rows].tolist()] for rows in (one, other)]
    counts = score(these, those, inputs.profile.hter).segments
    a, b = np.tile(ratings.rater[first[chosen]], 2), np.tile(ratings.rater[second[chosen]], 2)
    _, sample, pair = np.unique(joint(a, b), return_index=True, return_inverse=True)
    rates = divide(100 * sums(pair, counts.edits, len(sample)), sums(pair, counts.tokens, len(sample)))
    overall.ter = defined(divide(100 * counts.edits.sum(), counts.tokens.sum()))
    overall.ter_pairs = len(chosen)
    by_editors = dict(
        zip(zip(a[sample].tolist(), b[sample].tolist(), strict=True), listed(rates), strict=True)
    )
    for editors in pairs:
        editors.ter = by_editors.get((editors.a, editors.b))


def _texts(ids: Ints) -> tuple[dict[int, str], dict[int, str]]:
    """The translations and the post-edits, by the judgement's id."""
    judgements = Judgement.objects.filter(pk__in=np.unique(ids).tolist())
    rows = list(judgements.values_list("pk", "translation__text", "body"))
    return {pk: text for pk, text, _ in rows}, {pk: body["post_edit"] for pk, _, body in rows}
