"""One description of a table, written as HTML, CSV or LaTeX."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any

from django.utils.safestring import SafeString, mark_safe

from annotations.formats.spreadsheet import to_csv
from annotations.results.figures.charts import Chart
from annotations.results.figures.numbers import number, percent

# Opens a box that scales a table down where it is wider than its column.
_SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
# The most rows that LaTeX gets in one table, which has to fit on a page.
LATEX_ROWS = 40
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # After the `\\` that ends a row, LaTeX would read these two as its options.
        "[": "{[}",
        "*": "{*}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar\allowbreak{}",
        "–": "--",
        "−": "$-$",
        "×": r"$\times$",
        "→": r"$\rightarrow$",
        **dict.fromkeys(map(chr, range(32)), " "),
    }
)


@dataclass(frozen=True)
class Column:
    label: str
    # Decimal places; None for a column of text.
    places: int | None = None
    # From top to bottom, unless the table is given its `rows`.
    values: Sequence[Any] = ()
    # The values are shares of 1.
    percent: bool = False
    # A heading that neighbouring columns share.
    group: str = ""
    # Where it is left out of the other formats: "html", "csv", or "file" for CSV and LaTeX.
    only: str = ""
    # Smaller values show as "< least": a p-value is never 0.
    least: float | None = None

    def within(self, medium: str) -> bool:
        return self.only in ("", medium) or (self.only == "file" and medium != "html")

    def show(self, value: Any) -> str:
        if isinstance(value, str) or (self.places is None and value is not None):
            return str(value)
        if self.least and value is not None and value < self.least:
            return f"<{self.least}"
        return (percent if self.percent else number)(value, self.places or 0)


@dataclass(slots=True)
class Cell:
    """A value with what a spreadsheet has no use for: a link, a CSS class, a tooltip, a badge."""

    value: Any
    url: str = ""
    css: str = ""
    hint: str = ""
    badge: str = ""


@dataclass
class Table:
    # Names the table in a page and in a file name.
    key: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]] = ()
    note: str = ""
    # The indexes of the rows that have a rule above them.
    rules: Sequence[int] = ()
    # The index of the column that names each row.
    names: int = 0
    # The most rows that a page shows. Files have them all.
    limit: int | None = None
    # A page shows only its title until it is opened.
    folded: bool = False
    # The same figures drawn, to take away beside the table.
    chart: Chart | None = None

    kind = "table"

    def __post_init__(self) -> None:
        self.rows = self.rows or list(zip(*(column.values for column in self.columns), strict=True))

    @property
    def formats(self) -> dict[str, str]:
        return {"csv": "CSV", "tex": "LaTeX"} | (self.chart.formats if self.chart else {})

    def file(self, extension: str) -> tuple[bytes, str]:
        """The content and its media type."""
        if self.chart and extension in self.chart.formats:
            return self.chart.file(extension)
        if extension == "csv":
            return self.csv(), "text/csv; charset=utf-8"
        return self.latex().encode(), "application/x-tex; charset=utf-8"

    def csv(self) -> bytes:
        """Numbers are unrounded, and what is undefined is empty."""
        header = [f"{c.group}: {c.label}" if c.group else c.label for c in self._columns("csv")]
        return to_csv([header, *([cell.value for cell, _ in self._cells(row, "csv")] for row in self.rows)])

    def latex(self) -> str:
        """A long table comes in parts, a page each: `longtable` does not work in a paper of two columns."""
        parts = [self._latex_part(start) for start in range(0, len(self.rows) or 1, LATEX_ROWS)]
        return "% Needs \\usepackage{booktabs, graphicx}\n" + "\\clearpage\n".join(parts)

    def _latex_part(self, start: int) -> str:
        columns = self._columns("tex")
        alignment = "".join("l" if column.places is None else "r" for column in columns)
        lines = [
            r"\begin{table}",
            r"\centering\small",
            _SHRINK,
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
        ]
        if groups := _groups(columns):
            spans = (rf"\multicolumn{{{span}}}{{c}}{{{name.translate(_LATEX)}}}" for name, span in groups)
            lines.append(" & ".join(spans) + r" \\")
        lines.append(_latex_row(column.label for column in columns))
        for index, row in enumerate(self.rows[start : start + LATEX_ROWS], start):
            if index == start or index in self.rules:
                lines.append(r"\midrule")
            cells = self._cells(row, "tex")
            lines.append(
                _latex_row(
                    column.show(cell.value) + (cell.badge and f" ({cell.badge})") for cell, column in cells
                )
            )
        caption = f"{self.title}, continued." if start else f"{self.title}. {self.note}".strip()
        lines += [r"\bottomrule", r"\end{tabular}}", rf"\caption{{{_latex_caption(caption)}}}"]
        if not start:
            lines.append(rf"\label{{tab:{self.key}}}")
        return "\n".join([*lines, r"\end{table}", ""])

    def html(self, links: bool = True) -> SafeString:
        """Written without a template, which takes a fifth of a second over the pairs of 30 systems."""
        columns, shown = self._columns("html"), len(self.rows[: self.limit if links else None])
        groups = "".join(
            f'<th scope="colgroup" colspan="{span}">{escape(name)}</th>'
            if name
            else f'<td colspan="{span}"></td>'
            for name, span in _groups(columns)
        )
        labels = "".join(
            f'<th scope="col"{_attribute("class", _alignment(column))}>{escape(column.label)}</th>'
            for column in columns
        )
        body = "".join(self._html_row(index, links) for index in range(shown))
        if shown < len(self.rows):
            more = f"The first {shown:,} of {len(self.rows):,} rows. The CSV and LaTeX files have them all."
            body += f'<tr><td colspan="{len(columns)}" class="muted small">{more}</td></tr>'
        head = f"{f'<tr>{groups}</tr>' if groups else ''}<tr>{labels}</tr>"
        return mark_safe(f"<table><thead>{head}</thead><tbody>{body}</tbody></table>")

    def _html_row(self, index: int, links: bool) -> str:
        cells = []
        for place, (cell, column) in enumerate(self._cells(self.rows[index], "html")):
            text = cell.value if isinstance(cell.value, SafeString) else escape(column.show(cell.value))
            if links and cell.url and text:
                text = f'<a href="{escape(cell.url)}">{text}</a>'
            if cell.badge:
                text += f' <span class="badge">{escape(cell.badge)}</span>'
            more = _attribute("class", f"{_alignment(column)} {cell.css}") + _attribute("title", cell.hint)
            named = place == self.names and text
            cells.append(f'<th scope="row"{more}>{text}</th>' if named else f"<td{more}>{text}</td>")
        return f"<tr{_attribute('class', 'ruled' if index in self.rules else '')}>{''.join(cells)}</tr>"

    def _columns(self, medium: str) -> list[Column]:
        return [column for column in self.columns if column.within(medium)]

    def _cells(self, row: Sequence[Any], medium: str) -> Iterator[tuple[Cell, Column]]:
        for value, column in zip(row, self.columns, strict=True):
            if column.within(medium):
                yield value if isinstance(value, Cell) else Cell(value), column


Figure = Table | Chart


def _latex_caption(text: str) -> str:
    """A signature has no spaces, so its lines may break after its commas."""
    return re.sub(r",(?=[a-z])", r",\\allowbreak{}", text.translate(_LATEX))


def _latex_row(texts: Iterable[str]) -> str:
    return " & ".join(text.translate(_LATEX) for text in texts) + r" \\"


def _groups(columns: Sequence[Column]) -> list[tuple[str, int]]:
    groups = [(name, len(list(run))) for name, run in groupby(column.group for column in columns)]
    return groups if any(name for name, _ in groups) else []


def _alignment(column: Column) -> str:
    return "" if column.places is None else "num"


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape(value.strip())}"' if value.strip() else ""
