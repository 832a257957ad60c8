"""A second person accepts or corrects earlier judgements. Both are kept, and scores use the reviewer's."""

from collections.abc import Sequence
from random import Random

from django.db.models import QuerySet

from annotations.models.campaigns import Campaign
from annotations.models.judgements import Kind
from annotations.models.people import Rater, User
from annotations.models.work import Item
from annotations.workflow import staffing
from annotations.workflow.planning import assign, placing, wants
from annotations.workflow.planning.sampling import share_of
from annotations.workflow.planning.wants import Want
from annotations.workflow.revisions import changing, refuse_if_closed
from scoring.errors import InputError


def start_review(
    campaign: Campaign,
    items: QuerySet[Item],
    reviewers: Sequence[Rater],
    *,
    by: User | None,
    authors: Sequence[Rater] = (),
    share: float = 1,
) -> int:
    """Ask for a review of each finished judgement among `items`, and return how many were asked for.

    It can be kept to the work of some `authors`, and to a random `share` of the documents.
    Nobody reviews their own work, or two judgements of one translation; those are passed over.
    """
    with changing(campaign, "Started a review", by=by):
        refuse_if_closed(campaign)
        fresh = _reviews(campaign, items.filter(rater__in=authors) if authors else items)
        documents = sorted({want.document_id for want in fresh})
        drawn = set(Random(campaign.revision).sample(documents, share_of(len(documents), share)))
        fresh = [want for want in fresh if want.document_id in drawn]
        if not fresh:
            raise InputError("None of these items is finished and still without a review.", field="items")
        assign.choose_raters(campaign, fresh, [reviewer.pk for reviewer in reviewers])
        dealt = [want for want in fresh if want.rater_id]
        if not dealt:
            raise InputError("Nobody reviews their own work. Choose another reviewer.", field="reviewers")
        staffing.enrol(campaign, reviewers, reviews_only=True)
        placing.hand_out(campaign, dealt, dealt)
        return len(dealt)


def _reviews(campaign: Campaign, items: QuerySet[Item]) -> list[Want]:
    asked = campaign.items.filter(kind=Kind.REVIEW, left_out=False)
    chosen = campaign.items.scored().filter(review=None) & items
    rows = list(chosen.values_list("judgement", "text_key"))
    unreviewed = {judgement for judgement, _ in rows} - set(
        asked.values_list("reviews__judgement", flat=True)
    )
    group = wants.load(campaign, (key for _, key in rows))
    cells = wants.by_cell(group)
    fresh = []
    # A reused judgement is reviewed once, where it was made if that is in this campaign.
    for work in sorted(group, key=lambda want: want.reused):
        if work.kind == Kind.WORK and work.live and work.judgement_id in unreviewed:
            unreviewed.remove(work.judgement_id)
            review = work.another(kind=Kind.REVIEW, reviews_id=work.pk, author_id=work.rater_id)
            review.rivals = cell = cells[review.cell]
            review.slot = max((other.slot + 1 for other in cell), default=0)
            cell.append(review)
            fresh.append(review)
    return fresh
