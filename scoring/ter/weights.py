"""Weighted HTER: the edits of plain HTER's alignment at other prices."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from scoring.arrays import Floats, sums
from scoring.ter import layout
from scoring.ter.settings import Settings
from scoring.ter.tokens import Ints, tokenize
from scoring.ter.trace import Trace

Phrase = tuple[str, ...]


class Pricing:
    """The costs for case, stem and synonym only ever lower what an edit would cost without them."""

    def __init__(self, settings: Settings) -> None:
        self._costs = settings.costs
        self._stemmer = settings.stemmer()
        self._groups: dict[Phrase, set[int]] = defaultdict(set)
        listed = [(group, phrase) for group, phrases in enumerate(settings.synonyms) for phrase in phrases]
        tokens = tokenize([phrase for _, phrase in listed], settings)
        for index, (group, _) in enumerate(listed):
            if phrase := tuple(tokens.of_text(index)):
                self._groups[phrase].add(group)
        self._beginnings = {phrase[:end] for phrase in self._groups for end in range(len(phrase) + 1)}

    def weighted_edits(self, trace: Trace) -> Floats:
        """The sum of each segment's costs."""
        costs = self._costs
        by_operation = np.array(
            [0, costs.substitution, costs.deletion, costs.insertion, costs.shift, 0], float
        )
        prices = by_operation[trace.steps[:, 0]]
        lowered = [token.lower() for token in trace.tokens.vocabulary]
        substitutions = np.flatnonzero(trace.steps[:, 0] == layout.SUBSTITUTE)
        before, after = trace.numbers(trace.steps[substitutions])
        uncased, stems = _number(lowered), _number(self._stems(lowered))
        recased = uncased[before] == uncased[after]
        inflected = (stems[before] == stems[after]) & ~recased
        prices[substitutions[recased]] = min(costs.case, costs.substitution)
        prices[substitutions[inflected]] = min(costs.stem, costs.substitution)
        for start, end in self._paraphrases(trace, lowered):
            prices[start:end] = np.minimum(prices[start:end], costs.synonym)
        segments = np.repeat(np.arange(len(trace.counts)), np.diff(trace.step_bounds))
        return sums(segments, prices, len(trace.counts))

    def _stems(self, words: list[str]) -> list[str]:
        # Snowball reads UTF-8, which cannot hold a lone surrogate.
        readable = [
            word if word.isalpha() else word.encode(errors="backslashreplace").decode() for word in words
        ]
        return self._stemmer.stemWords(readable) if self._stemmer else words

    def _paraphrases(self, trace: Trace, lowered: list[str]) -> Iterator[tuple[int, int]]:
        """The runs of steps that turn one listed word or phrase into another of its group."""
        if not self._groups:
            return
        # NONE, being -1, picks the last entry of each of these.
        words = [(word,) for word in lowered] + [()]
        begins = np.array([word in self._beginnings for word in words])
        before, after = trace.numbers(trace.steps)
        starts = np.flatnonzero(begins[before] & begins[after] & (trace.steps[:, 0] < layout.SHIFT))
        stops = trace.step_bounds[np.searchsorted(trace.step_bounds, starts, side="right")]
        for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
            old: Phrase = ()
            new: Phrase = ()
            for step in range(start, stop):
                old, new = old + words[before[step]], new + words[after[step]]
                if old not in self._beginnings or new not in self._beginnings:
                    break
                if old != new and self._groups.get(old, set()) & self._groups.get(new, set()):
                    yield start, step + 1


def _number(forms: list[str]) -> Ints:
    numbering: dict[str, int] = {}
    return np.array([numbering.setdefault(form, len(numbering)) for form in forms], np.int32)
