"""A post-edit as tracked changes, counted by the engine that will score it."""

from itertools import pairwise

from annotations.models.campaigns import Campaign
from annotations.selectors.rater.payloads import TrackedEdits, TrackedPiece
from scoring.ter import engine
from scoring.ter.settings import Settings


def tracked_edits(campaign: Campaign, translation: str, post_edit: str) -> TrackedEdits | None:
    """The counts, and `pieces` whose texts add up to the post-edit. None while the engine compiles."""
    if not engine.ready():
        return None
    # Imported here, so that the web process starts without NumPy.
    from scoring.ter.alignment import align

    settings = Settings.from_profile(campaign.profile, campaign.target_language)
    if settings.tokenizer == "morphemes":
        # Each new word would cost a call to the analyser, and half-typed words are all new.
        settings = settings.with_tokenizer("words")
    alignment = align(translation, post_edit, settings)
    moved = [span for shift in alignment.shifts for span in shift.post_edit]
    pieces: list[TrackedPiece] = []

    def add(kind: str, start: int, end: int, was: str = "") -> None:
        is_moved = any(first <= start < end <= last for first, last in moved)
        pieces.append({"kind": kind, "text": post_edit[start:end], "was": was, "moved": is_moved})

    def keep(start: int, end: int) -> None:
        edges = {start, end, *(edge for span in moved for edge in span if start < edge < end)}
        for first, last in pairwise(sorted(edges)):
            add("kept", first, last)

    reached = 0
    for edit in alignment.edits:
        keep(reached, edit.post_edit[0])
        add(edit.operation, *edit.post_edit, was=translation[slice(*edit.translation)])
        reached = edit.post_edit[1]
    keep(reached, len(post_edit))
    counts = alignment.counts
    return TrackedEdits(
        edits=counts.edits,
        insertions=counts.insertions,
        deletions=counts.deletions,
        substitutions=counts.substitutions,
        shifts=counts.shifts,
        pieces=pieces,
    )
