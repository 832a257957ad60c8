"""Times as the pages about raters show them."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.timesince import timeuntil

register = template.Library()


@register.filter
def duration(seconds: float) -> str:
    """A dash where no time was recorded."""
    if not seconds:
        return "–"
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return f"{hours:,} h {minutes:02} min"
    return f"{minutes} min" if seconds >= 60 else f"{seconds:.0f} s"


@register.filter
def wait(moment: datetime) -> str:
    """In one unit, as an estimate is no more exact than that."""
    return f"in {timeuntil(max(moment, timezone.now() + timedelta(seconds=90)), depth=1)}"
