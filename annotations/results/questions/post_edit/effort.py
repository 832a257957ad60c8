"""The time that post-editing takes, beside translating from nothing.

Only an editor's first sight of a source counts: whoever meets it again, in another system's translation,
has read it already.
"""

import numpy as np
from django.db.models import Min

from annotations.models.judgements import Judgement
from annotations.results.schema import EditingTimes, TimeSpent
from annotations.results.scores.inputs import ReportInputs, at_most
from scoring.arrays import Floats, Ints, Mask, sums
from scoring.correlation import pearson

# The highest HTER of each class but the last.
HTER_CLASSES = (0, 10, 20, 30, 40, 50, 75)
MOST_DOTS = 500


def editing_times(inputs: ReportInputs) -> EditingTimes:
    measured, own, scratch = inputs.measured, inputs.own, inputs.snapshot.scratch
    usable = _timed_first_sights(inputs)
    rows, from_nothing = measured.rows(own.judgement), measured.rows(scratch.id)
    edits, tokens = measured.numbers["edits"][rows], measured.numbers["tokens"][rows]
    kept = own.counted & usable[rows] & (own.words > 0) & (tokens > 0)
    words, seconds, hter = own.words[kept], measured.seconds[rows[kept]], 100 * edits[kept] / tokens[kept]
    fresh = usable[from_nothing] & np.isin(measured.rater[from_nothing], inputs.raters)
    fresh_words, from_nothing = scratch.words[fresh], from_nothing[fresh]
    editors = np.union1d(own.rater[kept], measured.rater[from_nothing])

    def by_editor(raters: Ints, words: Ints, seconds: Floats) -> list[TimeSpent]:
        return _tally(np.searchsorted(editors, raters), len(editors), words, seconds)

    dots = at_most(np.arange(len(words)), MOST_DOTS)
    return EditingTimes(
        systems=_tally(inputs.ratings.system[kept], inputs.count, words, seconds),
        editors=editors.tolist(),
        editing=by_editor(own.rater[kept], words, seconds),
        translating=by_editor(measured.rater[from_nothing], fresh_words, measured.seconds[from_nothing]),
        edges=list(HTER_CLASSES),
        classes=_tally(np.searchsorted(HTER_CLASSES, hter), len(HTER_CLASSES) + 1, words, seconds),
        pearson=pearson(hter, seconds / words),
        dots=np.column_stack([hter[dots], seconds[dots] / words[dots]]).round(2).tolist(),
    )


def _timed_first_sights(inputs: ReportInputs) -> Mask:
    """The judgements that are timed, and their editor's first of that source in any campaign."""
    measured = inputs.measured
    timed = measured.seconds > 0
    earlier = Judgement.objects.filter(rater__in=np.unique(measured.rater[timed]).tolist())
    firsts = earlier.values("rater", "translation__segment__digest").annotate(first=Min("pk"))
    return timed & np.isin(measured.first, list(firsts.values_list("first", flat=True)))


def _tally(group: Ints, groups: int, words: Ints, seconds: Floats) -> list[TimeSpent]:
    totals = (sums(group, part, groups).tolist() for part in (np.ones(len(words)), words, seconds))
    return list(map(TimeSpent, *totals))
