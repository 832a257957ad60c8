"""Charts, drawn by the server as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from annotations.results.figures.svg import (
    WIDTH,
    Axis,
    Chart,
    colour,
    legend,
    rule,
    shape,
    short,
    text,
    text_width,
)

ROW = 24
STRIP = 300
PLOT_HEIGHT = 240
PLOT_LEFT = 68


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
