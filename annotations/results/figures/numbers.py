"""Numbers as pages and files show them."""


def number(value: float | None, places: int = 0) -> str:
    """What is undefined shows as a dash, never as 0."""
    return "–" if value is None or value == "" else f"{value:,.{places}f}"


def percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None or share == "" else f"{share:.{places}%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
