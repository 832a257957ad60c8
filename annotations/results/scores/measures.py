"""How the answer to a question becomes numbers and, where it is the protocol's first, a score."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from annotations.formats.records import Body
from annotations.results.schema import ErrorKind
from annotations.selectors.profile import Profile
from scoring.arrays import Floats

# By name, a number for each judgement.
Numbers = dict[str, Floats]


class Measure(ABC):
    reads_text = False
    # Judgements that were measured under another stamp are measured again.
    stamp = ""
    # Those of its `numbers` that the explorer can filter by.
    filters: Sequence[str] = ()

    def __init__(self, profile: Profile, *, scored: bool) -> None:
        self.profile, self.scored = profile, scored

    def is_ready(self) -> bool:
        """Whether it can measure without a long wait."""
        return True

    def signature(self, score_name: str) -> str:
        return score_name

    def numbers(self, bodies: Sequence[Body], translations: Sequence[str]) -> Numbers:
        """What is kept of each judgement, beside the errors that are kept of all."""
        return {}

    def exported(self, bodies: Sequence[Body], translations: Sequence[str]) -> Numbers:
        """What each answer comes to, for the files that have a row a judgement."""
        return {}

    def weigh(self, kinds: Sequence[ErrorKind]) -> Floats:
        """The points that each adds to the score."""
        return np.zeros(len(kinds))

    @abstractmethod
    def score(self, numbers: Numbers, penalties: Floats) -> tuple[Floats, Floats]:
        """Each judgement's value and size, as in `Ratings`. `penalties` are the points of its errors."""
