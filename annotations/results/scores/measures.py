"""The three ways in which a judgement's body becomes a score; see `Protocol.measure`."""

from collections.abc import Sequence

import numpy as np

from annotations.formats.records import Body
from annotations.protocols.protocol import Protocol
from annotations.selectors.profile import Profile
from scoring.arrays import Floats, Ints, sums
from scoring.mqm import UNIT
from scoring.ter.morphemes import missing_segmenter
from scoring.ter.score import score

# The columns that `Edits` keeps for each tokenizer: those of Mayor et al.'s Table 1.
COUNTS = ("insertions", "deletions", "substitutions", "shifts", "shifted_tokens", "edits", "tokens")


class Measure:
    """The body's `score` as it is."""

    reads_text = False
    # Judgements that were measured under another stamp are measured again.
    stamp = "1"

    def __init__(self, protocol: Protocol, profile: Profile) -> None:
        self.profile = profile
        self.signature = protocol.score_name

    def numbers(self, bodies: Sequence[Body], translations: Sequence[str]) -> Floats:
        """What is kept of each judgement, a row each."""
        return np.array([body["score"] for body in bodies], float).reshape(-1, 1)

    def weigh(self, kinds: Sequence[tuple[str, ...]]) -> Floats:
        """The points of each (category, severity)."""
        return np.zeros(len(kinds))

    def score(self, numbers: Floats, error_row: Ints, points: Floats) -> tuple[Floats, Floats]:
        """The value and the size of each row of `numbers`."""
        return numbers[:, 0], np.ones(len(numbers))


class Errors(Measure):
    def __init__(self, protocol: Protocol, profile: Profile) -> None:
        super().__init__(protocol, profile)
        self.signature += f"|{profile.weights.signature}"

    def numbers(self, bodies: Sequence[Body], translations: Sequence[str]) -> Floats:
        return np.empty((len(bodies), 0))

    def weigh(self, kinds: Sequence[tuple[str, ...]]) -> Floats:
        return np.array([self.profile.weights.units(*kind) for kind in kinds], float) / UNIT

    def score(self, numbers: Floats, error_row: Ints, points: Floats) -> tuple[Floats, Floats]:
        return sums(error_row, np.rint(points * UNIT), len(numbers)) / UNIT, np.ones(len(numbers))


class Edits(Measure):
    """`COUNTS` under the profile's tokenizer and under that of Table 1's other half, then the weighted
    edits and whether the search ran out of budget."""

    reads_text = True

    def __init__(self, protocol: Protocol, profile: Profile) -> None:
        super().__init__(protocol, profile)
        settings = profile.hter
        self.missing_segmenter = missing_segmenter(settings.language)
        other = settings.with_tokenizer("words" if settings.tokenizer == "morphemes" else "morphemes")
        self.variants = [settings] if self.missing_segmenter else [settings, other]
        self.signature = settings.signature
        self.stamp += " ".join([settings.weighted_signature, *(one.signature for one in self.variants)])

    def numbers(self, bodies: Sequence[Body], translations: Sequence[str]) -> Floats:
        post_edits = [body["post_edit"] for body in bodies]
        found = [
            score(translations, post_edits, settings, weighted=not n).segments
            for n, settings in enumerate(self.variants)
        ]
        counts = [getattr(segments, name) for segments in found for name in COUNTS]
        counts += [found[0].weighted_edits, found[0].over_budget]
        return np.column_stack(counts)

    def score(self, numbers: Floats, error_row: Ints, points: Floats) -> tuple[Floats, Floats]:
        return 100 * numbers[:, COUNTS.index("edits")], numbers[:, COUNTS.index("tokens")]


MEASURES = {"score": Measure, "errors": Errors, "edits": Edits}
