"""Navigation and number formats that every page shares."""

from math import ceil
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: Any, label: str, route: str, pk: int, current: str = "", count: int = 0) -> str:
    """A link in a row of tabs, marked where it is the page shown or the route named as `current`."""
    url = reverse(route, args=[pk])
    here = route in (current, context["request"].resolver_match.url_name)
    badge = format_html(' <span class="badge warning">{}</span>', count) if count else ""
    state = "page" if here else "false"
    return format_html('<a href="{}" aria-current="{}">{}{}</a>', url, state, label, badge)


@register.filter
def number(value: float | None, places: int = 0) -> str:
    """What is undefined shows as a dash, never as 0."""
    return "–" if value is None or value == "" else f"{value:,.{places}f}"


@register.filter
def hours(value: float) -> str:
    return f"{value:,.1f} h" if value >= 1 else f"{ceil(value * 60)} min"


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None or share == "" else f"{share:.{places}%}"
