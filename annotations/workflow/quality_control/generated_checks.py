"""Attention checks that nobody has to write: a campaign's own translations, spoiled on purpose."""

from collections import Counter
from random import SystemRandom

from annotations.formats.records import Body
from annotations.models.campaigns import Campaign
from annotations.models.corpus import Translation
from annotations.models.judgements import Kind
from annotations.protocols import PROTOCOLS
from annotations.protocols.grading import TOKEN
from annotations.workflow.quality_control.known_answers import Example
from scoring.errors import InputError

FEWEST_WORDS = 6
STRAY_TOKENS = 4

random = SystemRandom()


def planted_checks(campaign: Campaign, count: int) -> list[Example]:
    """Up to `count`, spread evenly over the documents."""
    # Further texts, so that even one check has another text to take words from.
    texts = _spread(campaign, count + 20)
    made = []
    for translation in texts[:count]:
        own = set(TOKEN.findall(translation.text))
        others = [other.text for other in texts if other.segment_id != translation.segment_id]
        if others:
            drawn = random.sample(others, min(len(others), 10))
            made.append(_spoiled(campaign, translation, min(drawn, key=lambda text: _overlap(text, own))))
    if not made:
        raise InputError(
            f"This needs two unused segments of {FEWEST_WORDS} or more words and no tags. Type a check.",
            field="count",
        )
    return made


def _overlap(text: str, tokens: set[str]) -> float:
    found = TOKEN.findall(text)
    return sum(token in tokens for token in found) / len(found)


def _spread(campaign: Campaign, count: int) -> list[Translation]:
    used = campaign.known_answers.in_use().filter(kind=Kind.CHECK, place__isnull=False).values("place")
    usable = campaign.sample.filter(taken_out="", segment__words__gte=FEWEST_WORDS).exclude(segment__in=used)
    rows = list(usable.values_list("segment", "segment__document"))
    random.shuffle(rows)
    seen: Counter[int] = Counter()
    turns = {}
    for segment, document in rows:
        turns[segment] = seen[document]
        seen[document] += 1
    chosen = sorted(turns, key=turns.__getitem__)[: 2 * count]
    items = campaign.items.filter(kind=Kind.WORK, segment__in=chosen)
    judged = list(items.values_list("segment", "translation").distinct())
    random.shuffle(judged)
    found = Translation.objects.filter(pk__in=dict(judged).values()).select_related("segment")
    fit = [
        one
        for one in found
        if not one.tags and not one.segment.tags and len(TOKEN.findall(one.text)) > STRAY_TOKENS
    ]
    random.shuffle(fit)
    return sorted(fit, key=lambda one: turns[one.segment_id])[:count]


def _spoiled(campaign: Campaign, translation: Translation, other: str) -> Example:
    """A score has no place to point at, so there the whole translation is another segment's."""
    protocol, source = PROTOCOLS[campaign.protocol], translation.segment.source
    if protocol.scale:
        why = "This is the translation of another segment."
        return Example(Kind.CHECK, source, other, {"score": protocol.scale[0]}, why)
    spoiled, start, end = _with_stray_words(translation.text, other)
    error = {"side": "target", "start": start, "end": end, "category": "", "severity": "major"}
    answer: Body = {"post_edit": translation.text} if protocol.edits_text else {"errors": [error]}
    return Example(Kind.CHECK, source, spoiled, answer, "Words from another segment were put in.")


def _with_stray_words(text: str, other: str) -> tuple[str, int, int]:
    tokens = list(TOKEN.finditer(other))
    first = random.randrange(len(tokens) - STRAY_TOKENS)
    stray = other[tokens[first].start() : tokens[first + STRAY_TOKENS - 1].end()]
    starts = [token.start() for token in TOKEN.finditer(text)][1:]
    after_a_space = [at for at in starts if text[at - 1].isspace()]
    start = random.choice(after_a_space or starts)
    return f"{text[:start]}{stray}{' ' * bool(after_a_space)}{text[start:]}", start, start + len(stray)
