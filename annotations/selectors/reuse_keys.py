"""The hashes by which an earlier judgement is found for a translation.

A rater's group and the guidelines are not hashed: `selectors.reuse` compares those.
"""

from collections.abc import Collection
from typing import NamedTuple

from langcodes import Language

from annotations.db import digest
from annotations.models.campaigns import Campaign, Shows
from annotations.models.corpus import Line, Output, Segment, TestSet
from annotations.models.judgements import Kind
from annotations.protocols import PROTOCOLS

# Every key starts with it. Whoever changes what is hashed raises it, and migrates the stored keys.
KEY_VERSION = "1:"
# No text can equal this, as stored text is trimmed.
NO_NEIGHBOUR = " none"
# A key is this many characters for the texts judged, then the rest for what stands before them.
OWN_PART = 24


class KeyedLine(NamedTuple):
    segment_id: int
    translation_id: int
    document_id: int
    words: int
    text_key: str
    context_key: str


def loose_key(key: str) -> str:
    """Both keys of an imported post-edit that came without a document: it fits after any neighbour."""
    return key[:OWN_PART]


def scratch_key(segment_id: int) -> str:
    """A translation from nothing is never reused, so its key is its segment's alone."""
    return loose_key(KEY_VERSION + digest(Kind.SCRATCH, str(segment_id)))


def language_key(pair: Campaign | TestSet) -> str:
    """`en` and `en-US` are one language. `zh-Hans` and `zh-Hant`, or `pt-BR` and `pt-PT`, are two."""
    return " ".join(str(Language.get(tag).maximize()) for tag in (pair.source_language, pair.target_language))


def keyed_lines(
    campaign: Campaign, output: Output, references: Collection[int] | None = None
) -> list[KeyedLine]:
    """The lines of `output` that can be judged, in order. `references` defaults to the campaign's."""
    setting = digest(language_key(campaign), campaign.protocol, str(campaign.scheme_id), campaign.shows)
    shown: dict[int, str] = {}
    if campaign.shows != Shows.SOURCE:
        reference_lines = Line.objects.filter(
            output__in=campaign.references.all() if references is None else references,
            output__test_set=output.test_set_id,
        )
        shown = dict(reference_lines.values_list("segment_id", "translation__text"))
    translated = {
        segment: (translation, text, set_aside)
        for segment, translation, text, set_aside in output.lines.values_list(
            "segment_id", "translation_id", "translation__text", "set_aside"
        )
    }
    segments = Segment.objects.filter(test_set=output.test_set_id).order_by("position")
    loose_import = campaign.imported and PROTOCOLS[campaign.protocol].imports_fit_any_context
    before: dict[int, tuple[str, str]] = {}
    lines = []
    for pk, source, words, set_aside, document, is_batch in segments.values_list(
        "pk", "source", "words", "set_aside", "document_id", "document__is_batch"
    ):
        translation_id, text, line_set_aside = translated.get(pk, (None, "", ""))
        source_before, text_before = before.get(document, (NO_NEIGHBOUR, NO_NEIGHBOUR))
        if not is_batch:
            before[document] = source, text
        if translation_id is None or set_aside or line_set_aside:
            continue
        text_key = context_key = own = loose_key(
            KEY_VERSION + digest(setting, source, shown.get(pk, ""), text)
        )
        if not (is_batch and loose_import):
            text_key = own + digest(source_before)[OWN_PART:]
            context_key = own + digest(source_before, text_before)[OWN_PART:]
        lines.append(KeyedLine(pk, translation_id, document, words, text_key, context_key))
    return lines
