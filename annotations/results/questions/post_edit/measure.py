"""HTER, and the edits behind it."""

from collections.abc import Sequence
from dataclasses import fields

from annotations.formats.records import Body
from annotations.results.schema import EditCounts
from annotations.results.scores.measures import Measure, Numbers
from annotations.selectors.profile import Profile
from scoring.arrays import Floats
from scoring.ter import engine
from scoring.ter.morphemes import missing_segmenter
from scoring.ter.score import score

COUNTS = [one.name for one in fields(EditCounts)]
# Before the names of the counts under the other tokenizer of Mayor et al.'s Table 1.
OTHER = "other_"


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
