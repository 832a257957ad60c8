"""Charts, drawn by the server as SVG.

Only presentation attributes are used, as the content security policy allows no inline style. Text and
rules take `currentColor`, and the palette is of middle tones, so one drawing serves light and dark
pages and a file of its own.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

PALETTE = ["#3d7fd9", "#dd7d20", "#2a9d76", "#c7548f", "#8a68d6", "#a39224", "#2fa3bd", "#d4574e", "#87909e"]
GREY = len(PALETTE) - 1
WIDTH = 640
LONGEST_LABEL = 38

_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")
ROW = 24
STRIP = 300
PLOT_HEIGHT = 240
PLOT_LEFT = 68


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


class Point(NamedTuple):
    """A value, with its interval where it has one. None is undefined, and is not drawn."""

    value: float | None
    low: float | None = None
    high: float | None = None


def interval_chart(
    key: str,
    title: str,
    rows: Sequence[tuple[str, Point, str]],
    axis: str,
    *,
    rules: Sequence[int] = (),
    note: str = "",
) -> Chart:
    """A dot and whisker for each (label, point, series). `rules` are the rows that have a line above."""
    series = sorted({name for _, _, name in rows}, reverse=True)
    left = _label_width([label for label, _, _ in rows])
    shapes, top = legend(series, left)
    bottom = top + ROW * len(rows)
    x = Axis((end for _, point, _ in rows for end in point), left, WIDTH - 24)
    shapes += x.across(top, bottom, axis)
    shapes += [rule(0, top + ROW * index, WIDTH - 24, top + ROW * index, 0.45) for index in rules]
    for index, (label, point, name) in enumerate(rows):
        y, paint = top + ROW * (index + 0.5), colour(series.index(name))
        shapes.append(text(left - 10, y + 4, short(label), text_anchor="end"))
        shapes += _interval(label, point, x, y, paint)
    return Chart(key, title, bottom + 46, shapes, note)


def interval_strips(points: Sequence[tuple[Point, int]]) -> list[SafeString]:
    """For each (point, colour), a drawing to stand in a table's row. They share one axis."""
    x = Axis((end for point, _ in points for end in point), 6, STRIP - 6)
    grid = "".join(rule(x(tick), 0, x(tick), 20) for tick in x.ticks)

    def strip(point: Point, paint: str) -> SafeString:
        size = f'width="{STRIP}" height="20"'
        shapes = "".join(_interval("", point, x, 10, paint))
        return mark_safe(f'<svg class="strip" aria-hidden="true" {size}>{grid}{shapes}</svg>')

    return [strip(point, colour(index)) for point, index in points]


def bar_chart(
    key: str,
    title: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    axis: str,
    *,
    stacked: bool = True,
    note: str = "",
) -> Chart:
    """Horizontal bars, one row a label. Series are stacked, or else stand under each other."""
    left = _label_width(labels)
    shapes, top = legend(list(series), left, always=stacked)
    rows = [[value or 0.0 for value in row] for row in zip(*series.values(), strict=True)]
    thickness = 16 if stacked or len(series) == 1 else 11
    pitch = 8 + thickness * (1 if stacked else len(series))
    bottom = top + pitch * len(labels)
    ends = [sum(row) for row in rows] if stacked else [value for row in rows for value in row]
    x = Axis([0, *ends], left, WIDTH - 24)
    shapes += x.across(top, bottom, axis)
    for index, (label, row) in enumerate(zip(labels, rows, strict=True)):
        shapes.append(text(left - 10, top + pitch * (index + 0.5) + 4, short(label), text_anchor="end"))
        for place, (name, value) in enumerate(zip(series, row, strict=True)):
            base = sum(row[:place]) if stacked else 0
            start, end = sorted([x(base), x(base + value)])
            y = top + pitch * index + 4 + (0 if stacked else thickness * place)
            hint = _hint(f"{label}, {name}", Point(value))
            shapes.append(
                shape("rect", hint, x=start, y=y, width=end - start, height=thickness, fill=colour(place))
            )
    return Chart(key, title, bottom + 46, shapes, note)


def line_chart(
    key: str,
    title: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[Point]],
    axis: str,
    *,
    across: str = "",
    note: str = "",
) -> Chart:
    """A line for each series, with one point for each label along the horizontal axis."""
    shapes, top = legend(list(series), PLOT_LEFT)
    bottom, right = top + PLOT_HEIGHT, WIDTH - 24
    y = Axis((end for points in series.values() for point in points for end in point), bottom, top)
    shapes += y.upright(PLOT_LEFT, right, axis)
    pitch = (right - PLOT_LEFT) / max(len(labels), 1)
    places = [PLOT_LEFT + pitch * (index + 0.5) for index in range(len(labels))]
    # Where the labels would overlap, only every so many are written.
    every = int((_label_width(labels) - 4) // pitch) + 1
    for x, label in list(zip(places, labels, strict=True))[::every]:
        shapes.append(text(x, bottom + 18, short(label), text_anchor="middle", opacity=0.8))
    shapes.append(text((PLOT_LEFT + right) / 2, bottom + 38, across, text_anchor="middle", opacity=0.8))
    for index, (name, points) in enumerate(series.items()):
        paint, path, dots = colour(index), [], []
        for x, label, point in zip(places, labels, points, strict=True):
            if point.low is not None and point.high is not None:
                shapes.append(_whisker(x, y(point.low), x, y(point.high), paint))
            if point.value is not None:
                path.append(f"{x:.1f},{y(point.value):.1f}")
                hint, size = _hint(f"{name}, {label}", point), min(4.0, max(1.5, pitch / 3))
                dots.append(shape("circle", hint, cx=x, cy=y(point.value), r=size, fill=paint))
        shapes += [
            shape("polyline", points=" ".join(path), fill="none", stroke=paint, stroke_width=1.5),
            *dots,
        ]
    return Chart(key, title, bottom + 46, shapes, note)


def scatter_chart(
    key: str,
    title: str,
    series: Mapping[str, Sequence[tuple[float, float, str]]],
    across: str,
    axis: str,
    *,
    note: str = "",
) -> Chart:
    """Dots at (x, y, label). A label is written beside its dot where there is room, and is its tooltip."""
    shapes, top = legend(list(series), PLOT_LEFT)
    bottom, right = top + PLOT_HEIGHT + 60, WIDTH - 24
    dots = [(index, *dot) for index, points in enumerate(series.values()) for dot in points]
    x = Axis((first for _, first, _, _ in dots), PLOT_LEFT, right)
    y = Axis((second for _, _, second, _ in dots), bottom, top)
    shapes += x.across(top, bottom, across) + y.upright(PLOT_LEFT, right, axis)
    size, opacity = (4.5, 1.0) if len(dots) <= 60 else (2.5, 0.5)
    written: list[tuple[float, float, float]] = []
    for index, first, second, label in dots:
        cx, cy = x(first), y(second)
        hint = f"{label}: {first:.4g}, {second:.4g}" if label else ""
        shapes.append(shape("circle", hint, cx=cx, cy=cy, r=size, fill=colour(index), opacity=opacity))
        width = text_width(short(label)) * 11 / 13
        start = cx + 8 if cx + 8 + width < WIDTH else cx - 8 - width
        if label and not any(abs(cy - at) < 12 and start < b and a < start + width for a, b, at in written):
            written.append((start, start + width, cy))
            shapes.append(text(start, cy + 4, short(label), font_size=11))
    return Chart(key, title, bottom + 46, shapes, note)


def _label_width(labels: Sequence[str]) -> float:
    return min(WIDTH / 2, 16 + max((text_width(short(label)) for label in labels), default=0))


def _interval(label: str, point: Point, x: Axis, y: float, paint: str) -> Iterator[str]:
    if point.low is not None and point.high is not None:
        yield _whisker(x(point.low), y, x(point.high), y, paint)
    if point.value is not None:
        yield shape("circle", label and _hint(label, point), cx=x(point.value), cy=y, r=4.5, fill=paint)


def _whisker(x1: float, y1: float, x2: float, y2: float, paint: str) -> str:
    return shape("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=paint, stroke_width=2.5, opacity=0.65)


def _hint(label: str, point: Point) -> str:
    interval = "" if point.low is None or point.high is None else f" ({point.low:.2f} to {point.high:.2f})"
    return f"{label}: {point.value:,.2f}{interval}"
