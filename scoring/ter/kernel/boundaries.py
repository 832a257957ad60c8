"""Where a word or a grapheme cluster ends, by Annex 29 of Unicode 18. Comments name its rules.

Each function takes the position of a token's first code point and returns the position after its last.
It relies on the space that follows every text.
"""

import numpy as np
from numba.extending import register_jitable

from scoring.ter.kernel import properties as u

ZERO_WIDTH_JOINER = 0x200D


@register_jitable
def word_end(text: np.ndarray, properties: np.ndarray, start: int) -> int:
    if properties[text[start]] & u.UNSPACED:
        return cluster_end(text, properties, start)
    last = properties[text[start]] & u.WORD_BREAK
    end = start + 1
    while True:
        found = properties[text[end]]
        kind = found & u.WORD_BREAK
        if u.LETTER <= kind <= u.CONNECTOR and u.LETTER <= last <= u.CONNECTOR:  # WB5, 8 to 10, 13a, 13b
            last = kind
        elif found & u.SPACE:
            return end
        elif kind == u.IGNORED:  # WB4
            pass
        elif found & u.PICTOGRAPH and text[end - 1] == ZERO_WIDTH_JOINER:  # WB3c
            last = kind
        elif kind == u.FLAG_HALF and last == u.FLAG_HALF:  # WB15, 16
            last = 0
        elif u.MID_LETTER <= kind <= u.DOUBLE_QUOTE:
            after = end + 1
            while properties[text[after]] & u.WORD_BREAK == u.IGNORED:
                after += 1
            following = properties[text[after]] & u.WORD_BREAK
            if _bridges(last, kind, following):
                last, end = following, after
            elif last == u.HEBREW and kind == u.SINGLE_QUOTE:  # WB7a
                last = 0
            else:
                return end
        else:
            return end
        end += 1


@register_jitable
def _bridges(before: int, mark: int, after: int) -> bool:
    """Whether a mark stays inside a word or number, as in `can't` and `3.14`: WB6, 7, 7b, 7c, 11, 12."""
    if mark == u.DOUBLE_QUOTE:
        return before == u.HEBREW and after == u.HEBREW
    if before == u.NUMBER and after == u.NUMBER:
        return mark != u.MID_LETTER
    return u.LETTER <= before <= u.HEBREW and u.LETTER <= after <= u.HEBREW and mark != u.MID_NUMBER


@register_jitable
def cluster_end(text: np.ndarray, properties: np.ndarray, start: int) -> int:
    end = start + 1
    while _continues_cluster(text, properties, start, end):
        end += 1
    return end


@register_jitable
def _continues_cluster(text: np.ndarray, properties: np.ndarray, start: int, position: int) -> bool:
    found = properties[text[position]]
    last, kind = properties[text[position - 1]] & u.CLUSTER_BREAK, found & u.CLUSTER_BREAK
    if last == u.CONTROL or kind == u.CONTROL:  # GB4, 5
        return False
    if u.EXTEND <= kind <= u.SPACING_MARK or last == u.PREPEND:  # GB9, 9a, 9b
        return True
    if kind >= u.L:
        return _continues_syllable(last, kind)
    if kind == u.REGIONAL:  # GB12, 13
        paired = position - 2 >= start and properties[text[position - 2]] & u.CLUSTER_BREAK == u.REGIONAL
        return last == u.REGIONAL and not paired
    if found & u.PICTOGRAPH and last == u.JOINER:  # GB11
        base = position - 2
        while base >= start and properties[text[base]] & u.CLUSTER_BREAK == u.EXTEND:
            base -= 1
        return base >= start and properties[text[base]] & u.PICTOGRAPH != 0
    if found & u.CONSONANT:  # GB9c
        base = position - 1
        while base >= start and properties[text[base]] & u.CONJUNCT_EXTEND:
            base -= 1
        return base >= start and properties[text[base]] & u.LINKER != 0
    return False


@register_jitable
def _continues_syllable(last: int, kind: int) -> bool:
    """Hangul: GB6 to 8."""
    if last == u.L:
        return kind != u.T
    if last in (u.V, u.LV):
        return kind in (u.V, u.T)
    return last in (u.T, u.LVT) and kind == u.T
