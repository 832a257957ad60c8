"""What every chart is drawn with.

Only presentation attributes are used, as the content security policy allows no inline style. Text and
rules take `currentColor`, and the palette is of middle tones, so one drawing serves light and dark
pages and a file of its own.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString, mark_safe

PALETTE = ["#3d7fd9", "#dd7d20", "#2a9d76", "#c7548f", "#8a68d6", "#a39224", "#2fa3bd", "#d4574e", "#87909e"]
GREY = len(PALETTE) - 1
WIDTH = 640
LONGEST_LABEL = 38

_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    height: float
    shapes: Sequence[str]
    note: str = ""

    kind = "chart"
    formats = {"svg": "SVG"}

    def html(self, links: bool = True) -> SafeString:
        return mark_safe(
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{WIDTH}" '
            f'height="{self.height:.0f}" viewBox="0 0 {WIDTH} {self.height:.0f}" fill="currentColor" '
            f'font-family="system-ui, Helvetica, Arial, sans-serif" font-size="13">'
            f"<title>{_safe(self.title)}</title>{''.join(self.shapes)}</svg>"
        )

    def file(self, extension: str) -> tuple[bytes, str]:
        return self.html().encode(), "image/svg+xml"


class Axis:
    """Maps values to pixels from `start` to `end`, between round numbers that hold them all."""

    def __init__(self, values: Iterable[float | None], start: float, end: float) -> None:
        known = [value for value in values if value is not None] or [0.0]
        low, high = min(known), max(known)
        if math.isclose(low, high, abs_tol=1e-9):
            low, high = (0.0, 1.0) if 0 <= low < 0.5 else (low - 0.5, high + 0.5)
        power = 10.0 ** math.floor(math.log10((high - low) / 6))
        step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 7)
        self.ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
        self.start, self.end = start, end

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + share * (self.end - self.start)

    def across(self, top: float, bottom: float, label: str) -> list[str]:
        """Drawn as the horizontal axis."""
        shapes = [text((self.start + self.end) / 2, bottom + 38, label, text_anchor="middle", opacity=0.8)]
        for tick in self.ticks:
            shapes.append(rule(self(tick), top, self(tick), bottom))
            shapes.append(text(self(tick), bottom + 17, f"{tick:,.6g}", text_anchor="middle", opacity=0.8))
        return shapes

    def upright(self, left: float, right: float, label: str) -> list[str]:
        """Drawn as the vertical axis."""
        turn = f"translate(14 {(self.start + self.end) / 2:.0f}) rotate(-90)"
        shapes = [text(0, 0, label, text_anchor="middle", transform=turn, opacity=0.8)]
        for tick in self.ticks:
            shapes.append(rule(left, self(tick), right, self(tick)))
            shapes.append(text(left - 8, self(tick) + 4, f"{tick:,.6g}", text_anchor="end", opacity=0.8))
        return shapes


def shape(name: str, hint: str = "", **attributes: float | str) -> str:
    return _element(name, f"<title>{_safe(hint)}</title>" if hint else "", attributes)


def text(x: float, y: float, content: str, **attributes: float | str) -> str:
    return _element("text", _safe(content), {"x": x, "y": y, **attributes})


def rule(x1: float, y1: float, x2: float, y2: float, opacity: float = 0.14) -> str:
    return shape("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke="currentColor", opacity=opacity)


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def short(label: str) -> str:
    """Cut in the middle, as long names tend to differ at their ends."""
    half = LONGEST_LABEL // 2
    return label if len(label) <= LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def text_width(label: str) -> float:
    """An estimate: the server does not know the reader's font."""
    return sum(13 if unicodedata.east_asian_width(c) in "WF" else 9 if c.isupper() else 7 for c in label)


def legend(names: Sequence[str], left: float, *, always: bool = False) -> tuple[list[str], float]:
    """The key to the colours, and the height that it takes. One colour has none, unless `always`."""
    if len(names) < 2 and not always:
        return [], 8
    shapes, x, y = [], left, 14.0
    for index, name in enumerate(map(short, names)):
        if x > left and x + text_width(name) + 16 > WIDTH:
            x, y = left, y + 20
        shapes += [shape("rect", x=x, y=y - 10, width=11, height=11, rx=2, fill=colour(index))]
        shapes += [text(x + 16, y, name)]
        x += text_width(name) + 32
    return shapes, y + 14


def _element(name: str, content: str, attributes: dict[str, float | str]) -> str:
    written = " ".join(
        f'{key.replace("_", "-")}="{_safe(value) if isinstance(value, str) else round(value, 2)}"'
        for key, value in attributes.items()
    )
    return f"<{name} {written}>{content}</{name}>"


def _safe(content: str) -> str:
    return escape(_NOT_XML.sub(" ", content))
