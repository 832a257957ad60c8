"""Scores for machine translation, as a plain library."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scoring.ter.score import Score


def hter(
    translations: Sequence[str],
    post_edits: Sequence[str],
    tokenizer: str = "words",
    ignore_case: bool = False,
    *,
    language: str | None = None,
    weighted: bool = False,
    costs: Mapping[str, float] | None = None,
    synonyms: Sequence[Sequence[str]] = (),
) -> "Score":
    """The edits that turn each translation into its post-edit, in percent of the post-edits' tokens.

    `language` is needed for the `morphemes` tokenizer, and for stems in weighted HTER. Giving `costs`
    or `synonyms` implies `weighted`.
    """
    # Imported here, so that the package's lighter modules load without NumPy.
    from scoring.ter.score import score
    from scoring.ter.settings import Costs, Settings

    settings = Settings(tokenizer, ignore_case, language, Costs.from_mapping(costs or {}), synonyms)
    return score(translations, post_edits, settings, weighted=weighted or bool(costs or synonyms))
