"""How raters did on each known answer. One that most of them miss is likely wrong itself."""

from collections.abc import Iterable

from django.db.models import Count, Q

from annotations.models.campaigns import Campaign
from annotations.models.quality import KNOWN_KINDS, KnownAnswer


def with_outcomes(campaign: Campaign, answers: Iterable[KnownAnswer]) -> list[KnownAnswer]:
    """The answers, each with how often it was `tried` and `passed`."""
    by_id = {known.pk: known for known in answers}
    items = campaign.items.live().filter(kind__in=KNOWN_KINDS, known__in=by_id).values("known")
    for row in items.annotate(tried=Count("passed"), right=Count("pk", filter=Q(passed=True))):
        by_id[row["known"]].tried, by_id[row["known"]].passed = row["tried"], row["right"]
    return list(by_id.values())
