"""Whether a campaign's report covers all its work."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.models.campaigns import Campaign
from annotations.models.jobs import Refresh
from annotations.models.reports import Report, StoredScores
from annotations.models.work import Recheck


def stale_campaigns() -> QuerySet[Campaign]:
    current = Report.objects.filter(campaign=OuterRef("pk"), revision=OuterRef("revision"))
    outdated_arrays = Q(scores__version__lt=StoredScores.VERSION)
    return Campaign.objects.filter(~Exists(current) | outdated_arrays | _has_rechecks())


def is_current(campaign: Campaign, revision: int) -> bool:
    """Whether figures that were computed at this revision cover every save, review and exclusion."""
    return Campaign.objects.filter(~_has_rechecks(), pk=campaign.pk, revision=revision).exists()


def holds_outdated_work(campaign: Campaign) -> bool:
    """Whether it is closed, and work that it reuses has been corrected, reviewed or left out since."""
    return campaign.rechecks.filter(until_reopened=True).exists()


def refresh_error(campaign_id: int) -> str:
    """Why the campaign's last refresh failed; empty where it did not."""
    return Refresh.objects.filter(pk=campaign_id).values_list("error", flat=True).first() or ""


def _has_rechecks() -> Exists:
    return Exists(Recheck.objects.filter(campaign=OuterRef("pk"), until_reopened=False))
