"""Text as it is stored and counted."""

import unicodedata

import regex

# Inline tag number n of a text is the one code point FIRST_TAG + n, from a private-use plane.
FIRST_TAG = 0xF0000
LAST_TAG = 0xFFFFD
TAG = regex.compile(f"[{chr(FIRST_TAG)}-{chr(LAST_TAG)}]")

# The inside of a character class: the scripts that are written without spaces between words.
UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_WORD = regex.compile(rf"(?=[{UNSPACED_SCRIPTS}])\X|[\p{{L}}\p{{N}}][^\s{UNSPACED_SCRIPTS}]*")


def clean(text: str) -> str:
    """The stored form of a text: NFC, trimmed."""
    return unicodedata.normalize("NFC", text).strip()


def without_tags(text: str) -> str:
    return text if text.isascii() else TAG.sub("", text)


def count_words(text: str) -> int:
    """Words as workload is measured: marks and tags count nothing, and unspaced scripts count characters."""
    return len(_WORD.findall(text))
