"""Navigation, and the formats of numbers and times, that every page shares."""

from datetime import datetime, timedelta
from math import ceil
from typing import Any

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timeuntil

from annotations.results.figures.numbers import number, percent

register = template.Library()
register.filter(number)
register.filter(percent)


@register.simple_tag(takes_context=True)
def tab(context: Any, label: str, route: str, pk: int, current: str = "", count: int = 0) -> str:
    """A link in a row of tabs, marked where it is the page shown or the route named as `current`."""
    url = reverse(route, args=[pk])
    here = route in (current, context["request"].resolver_match.url_name)
    badge = format_html(' <span class="badge warning">{}</span>', count) if count else ""
    state = "page" if here else "false"
    return format_html('<a href="{}" aria-current="{}">{}{}</a>', url, state, label, badge)


@register.filter
def hours(value: float) -> str:
    return f"{value:,.1f} h" if value >= 1 else f"{ceil(value * 60)} min"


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
