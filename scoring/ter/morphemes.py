"""Words split into a stem and an ending, for the segmented HTER of Mayor et al."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Prefix

from scoring.errors import InputError
from scoring.ter.analysers import Apertium, Hunspell

MOST_CACHED_WORDS = 500_000
_ANALYSABLE = regex.compile(r"[\p{L}\p{M}\p{N}]{2,64}")


class Split(NamedTuple):
    stem: str
    ending: str  # empty for a word that stays whole
    cut: int  # where the ending starts in the word


class Segmenter:
    """Asks each analyser about the words that those before it do not know."""

    def __init__(self, *analysers: Apertium | Hunspell) -> None:
        self._analysers = analysers
        self._cache: dict[str, Split] = {}
        self.name = "+".join(analyser.name for analyser in analysers)

    def split(self, words: Sequence[str]) -> list[Split]:
        if len(self._cache) > MOST_CACHED_WORDS:
            self._cache = {}
        cache = self._cache
        new = {word: _whole(word) for word in words if word not in cache}
        unknown = [word for word in new if _ANALYSABLE.fullmatch(word)]
        for analyser in self._analysers:
            if unknown:
                found = dict(zip(unknown, analyser.lemmas(unknown), strict=True))
                new.update((word, _split(word, lemmas)) for word, lemmas in found.items())
                unknown = [word for word in unknown if not found[word]]
        cache.update(new)
        return [cache[word] for word in words]


def _whole(word: str) -> Split:
    return Split(word, "", len(word))


def _split(word: str, lemmas: Sequence[str]) -> Split:
    """By the first lemma that the word visibly starts with. Forms such as `dira` (of `izan`) stay whole.

    The stem keeps the word's case, and the ending names the letters of the lemma that it replaces
    (`cantemos` is `cantar` and `-ar+emos`), so that no correction goes uncounted.
    """
    for lemma in lemmas:
        cut = Prefix.similarity([*map(str.lower, word)], [*map(str.lower, lemma)])
        if cut >= 2 and 2 * cut >= len(lemma):
            replaced, added = lemma[cut:], word[cut:]
            ending = f"-{replaced}+{added}" if replaced else f"+{added}" if added else ""
            return Split(word[:cut] + replaced, ending, cut)
    return _whole(word)


@functools.cache
def segmenter_for(language: str | None) -> Segmenter:
    """Raises InputError, saying what to install, unless everything that the language needs is there."""
    if not language:
        raise InputError(
            "The morphemes tokenizer needs the post-edits' language, such as eu.", field="language"
        )
    base = language.partition("-")[0]
    analysers: list[Apertium | Hunspell | None] = [Hunspell.find(language)]
    packages = f"hunspell and a dictionary that `apt search hunspell-{base}` lists"
    if base == "eu":
        analysers.insert(0, Apertium.find())
        packages = "hunspell hunspell-eu apertium-eu-es lttoolbox"
    if None in analysers:
        raise InputError(
            f"No segmenter for {language} is installed. On Debian or Ubuntu: apt install {packages}. "
            f"A Hunspell dictionary ({base}.dic and {base}.aff) is also found in a folder named by DICPATH.",
            field="tokenizer",
        )
    return Segmenter(*filter(None, analysers))


def missing_segmenter(language: str | None) -> str | None:
    """What to install before `morphemes` works for this language, or None if it does."""
    try:
        segmenter_for(language)
    except InputError as error:
        return str(error)
    return None
