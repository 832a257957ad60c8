"""What a campaign tells its raters: its guidelines, dated notes on them, and a glossary."""

from collections.abc import Mapping, Sequence

from annotations.models.campaigns import Campaign
from annotations.models.notes import GuidelineNote
from annotations.models.people import User
from annotations.protocols import PROTOCOLS
from annotations.protocols.base import clean_text
from annotations.workflow.revisions import changing
from scoring.errors import InputError

LONGEST_GUIDELINES = 20_000
LONGEST_NOTE = 2000
MOST_TERMS = 2000
LONGEST_TERM = 500


def default_guidelines(campaign: Campaign) -> str:
    return (campaign.scheme and campaign.scheme.guidelines) or PROTOCOLS[campaign.protocol].guidelines


def set_guidelines(campaign: Campaign, text: str, *, by: User | None) -> None:
    """An empty text goes back to the scheme's or the protocol's own."""
    text = clean_text(text, "The text", field="guidelines", limit=LONGEST_GUIDELINES).replace("\r\n", "\n")
    with changing(campaign, "Changed the guidelines", by=by):
        campaign.guidelines = "" if text == default_guidelines(campaign) else text
        campaign.save(update_fields=["guidelines"])


def add_guideline_note(campaign: Campaign, text: str, *, by: User | None) -> GuidelineNote:
    text = clean_text(text, "The note", field="text", limit=LONGEST_NOTE)
    if not text:
        raise InputError("The note is empty. Write what raters should know.", field="text")
    with changing(campaign, "Added a note to the guidelines", by=by):
        return campaign.guideline_notes.create(text=text)


def remove_guideline_note(note: GuidelineNote, *, by: User | None) -> None:
    with changing(note.campaign, f"Removed the guideline note of {note.created_at:%Y-%m-%d}", by=by):
        note.delete()


def set_glossary(campaign: Campaign, terms: Sequence[Mapping[str, str]], *, by: User | None) -> None:
    """Each term has a `source`, a `target` and perhaps a `note`."""
    if len(terms) > MOST_TERMS:
        raise InputError(f"That is {len(terms):,} terms, and the limit is {MOST_TERMS:,}.", field="glossary")
    glossary = [_term(term) for term in terms]
    with changing(campaign, "Changed the glossary", by=by):
        campaign.glossary = glossary
        campaign.save(update_fields=["glossary"])


def _term(given: Mapping[str, str]) -> dict[str, str]:
    term = {
        part: " ".join(
            clean_text(given.get(part, ""), "A term", field="glossary", limit=LONGEST_TERM).split()
        )
        for part in ("source", "target", "note")
    }
    if not term["source"] or not term["target"]:
        written = term["source"] or term["target"] or term["note"]
        raise InputError(f"“{written:.60}” needs both a term and its translation.", field="glossary")
    return term
