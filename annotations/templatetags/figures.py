from typing import Any

from django import template

from annotations.results.figures.charts import Chart
from annotations.results.figures.tables import Table

register = template.Library()


@register.inclusion_tag("figures/figure.html", takes_context=True)
def figure(context: Any, shown: Table | Chart) -> dict[str, Any]:
    """A table or chart with its downloads, which `web.downloads.download` serves at the page's own URL.

    With `standalone` in the context nothing is linked.
    """
    downloads = []
    if not context.get("standalone"):
        query = context["request"].GET.copy()
        for extension, label in shown.formats.items():
            query["download"] = f"{shown.key}.{extension}"
            downloads.append((label, f"?{query.urlencode()}"))
    return {"figure": shown, "drawn": shown.html(links=bool(downloads)), "downloads": downloads}
