from annotations.results.figures.charts import Chart
from annotations.results.figures.tables import Figure, Table


class Section:
    """Sentences, then tables and charts. Empty parts are dropped, and a section without parts is false."""

    def __init__(self, key: str, title: str, *parts: str | Figure | None) -> None:
        self.key, self.title = key, title
        self.says = [part for part in parts if isinstance(part, str) and part]
        self.figures = [
            part for part in parts if isinstance(part, Chart) or (isinstance(part, Table) and part.rows)
        ]

    def __bool__(self) -> bool:
        return bool(self.says or self.figures)
