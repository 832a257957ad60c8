import csv
import io
import re

import pytest
from lxml import etree, html

from annotations.results.figures.charts import Point, bar_chart, interval_chart, line_chart, scatter_chart
from annotations.results.figures.tables import Cell, Column, Table

ODD = '=<b>"A&B"</b> 50%_\\x\x0b'


def table(name=ODD):
    columns = [
        Column("System"),
        Column("Score", 2, group="MQM"),
        Column("Reused", 0, percent=True, group="MQM"),
    ]
    return Table("scores", "Scores", columns, [[Cell(name, url="/a?b&c"), -1234.567, None], ["B", 0, 0.5]])


def test_a_page_shows_names_as_text_and_undefined_as_a_dash():
    page = html.fromstring(table("<b>A&B</b>").html())
    assert [cell.text_content() for cell in page.xpath("//tbody/tr/*")] == [
        *["<b>A&B</b>", "-1,234.57", "–"],
        *["B", "0.00", "50%"],
    ]
    assert page.xpath("//a/@href") == ["/a?b&c"]


def test_csv_keeps_numbers_unrounded_and_formulas_as_text():
    assert list(csv.reader(io.StringIO(table().csv().decode("utf-8-sig")))) == [
        ["System", "MQM: Score", "MQM: Reused"],
        ["'" + ODD, "-1234.567", ""],
        ["B", "0", "0.5"],
    ]


def test_latex_escapes_names():
    latex = table(r"[a] 50%_\input{x}").latex()
    assert r"{[}a] 50\%\_\textbackslash{}input\{x\} & -1,234.57 & -- \\" in latex
    assert r"\multicolumn{2}{c}{MQM}" in latex


def test_a_long_latex_table_comes_in_parts_that_fit_a_page():
    parts = Table("t", "Long", [Column("N", 0)], [[n] for n in range(100)]).latex().split(r"\clearpage")
    rows = [re.findall(r"^(\d+) \\\\$", part, re.MULTILINE) for part in parts]
    assert rows == [list(map(str, range(*span))) for span in [(0, 40), (40, 80), (80, 100)]]
    assert [(r"N \\" in part, r"\label" in part) for part in parts] == [
        (True, True),
        (True, False),
        (True, False),
    ]


@pytest.mark.parametrize("value", [None, 0.0, -3.0, 1e-12, 2.5, 4e7])
def test_charts_are_valid_svg_with_no_inline_style_whatever_the_values(value):
    point = Point(value, value, value)
    for chart in [
        interval_chart("a", ODD, [(ODD, point, "machine"), ("B", Point(None), "human")], "MQM"),
        bar_chart("b", ODD, [ODD], {"major": [value], ODD: [value]}, "MQM"),
        line_chart("c", ODD, [ODD, "2"], {ODD: [point, Point(None)]}, "MQM"),
        scatter_chart("d", ODD, {ODD: [(value or 0, 1, ODD)]}, "x", "y"),
    ]:
        drawing = etree.fromstring(chart.file("svg")[0])
        assert drawing[0].text == ODD.replace("\x0b", " ")
        assert not drawing.xpath("//@style | //*[local-name()='style' or local-name()='b']")
