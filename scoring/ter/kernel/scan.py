"""Split texts into tokens, and give equal tokens the same number."""

from numba import int64, uint64

from scoring.ter.kernel.boundaries import cluster_end, word_end
from scoring.ter.kernel.native import Pointer, compiled
from scoring.ter.kernel.properties import SPACE
from scoring.ter.layout import WHITESPACE, WORDS

_GOLDEN_RATIO = uint64(0x9E3779B97F4A7C15)


def scan(
    text: Pointer,
    lengths: Pointer,
    texts: int,
    mode: int,
    properties: Pointer,
    table: Pointer,
    table_bits: int,
    numbers: Pointer,
    spans: Pointer,
    bounds: Pointer,
    examples: Pointer,
) -> int:
    """Read `texts` texts that each end in an added space, and return the number of distinct tokens.

    Fills `numbers` and `spans` for each token, `bounds` with each text's first token, and `examples`
    with the first token of each number. `table` is zeroed room for a hash table.
    """
    position, tokens, distinct = 0, 0, 0
    for index in range(texts):
        bounds[index] = tokens
        stop = position + lengths[index]
        while position < stop:
            if properties[text[position]] & SPACE:
                position += 1
                continue
            end = _token_end(text, properties, position, mode)
            spans[2 * tokens], spans[2 * tokens + 1] = position, end
            slot = _slot(text, position, end, table, table_bits, spans)
            if table[slot]:
                numbers[tokens] = numbers[table[slot] - 1]
            else:
                table[slot], numbers[tokens], examples[distinct] = tokens + 1, distinct, tokens
                distinct += 1
            tokens += 1
            position = end
        position = stop + 1
    bounds[texts] = tokens
    return distinct


@compiled
def _token_end(text: Pointer, properties: Pointer, start: int, mode: int) -> int:
    if mode == WHITESPACE:
        end = start + 1
        while not properties[text[end]] & SPACE:
            end += 1
        return end
    return word_end(text, properties, start) if mode == WORDS else cluster_end(text, properties, start)


@compiled
def _slot(text: Pointer, start: int, end: int, table: Pointer, bits: int, spans: Pointer) -> int:
    """The slot that holds an equal token, or else the free one where this token belongs."""
    digest = uint64(end - start)
    for position in range(start, end):
        digest = (digest ^ uint64(text[position])) * _GOLDEN_RATIO
    slot = int64(digest >> uint64(64 - bits))
    while table[slot]:
        other, other_end = spans[2 * table[slot] - 2], spans[2 * table[slot] - 1]
        if other_end - other == end - start:
            same = 0
            while same < end - start and text[start + same] == text[other + same]:
                same += 1
            if same == end - start:
                break
        slot = (slot + 1) & ((1 << bits) - 1)
    return slot
