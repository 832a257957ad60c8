"""Score files: mt-metrics-eval's `.seg.score` and `.sys.score`, and WMT's averages with segment ids."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping

from annotations.formats.lines import read_lines
from annotations.formats.records import File, ScoreFile
from scoring.errors import InputError
from scoring.text import clean

UNRATED = {"none", "nan", "na", "n/a", "null"}
_ENDING = re.compile(r"(\.(seg|sys)\.score|\.avg_seg_scores)?(\.(tsv|txt|csv))?$", re.IGNORECASE)
_PAIR = re.compile(r"^[a-z]{2,3}(_\w+)?-[a-z]{2,3}(_\w+)?\.")
_HUMAN = re.compile(r"(mqm|da|sqm|psqm|csqm|esa|wmt)(?![a-z])", re.IGNORECASE)


def number(text: str, line: int) -> float | None:
    """A score, with a decimal point or comma; None where it is left out."""
    if not text or text.lower() in UNRATED:
        return None
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"Line {line}: {text[:40]!r} is not a number. Write None where unrated.", line=line)
    return value


def is_score_file(file: File) -> bool:
    return bool(re.search(r"\.(seg|sys)\.score$|avg_seg_scores", file.name, re.IGNORECASE))


def read_scores(file: File) -> ScoreFile:
    """Rows of `system score`, or of `system score segment-id`, with any white space between them.

    A file that names each system once holds system scores, unless its name says `.seg.`.
    """
    name = _PAIR.sub("", _ENDING.sub("", file.path.name))
    scores = ScoreFile(name, "human-scores" in file.path.parts or bool(_HUMAN.match(name)))
    rows = [(line, text) for line, text in enumerate(read_lines(file.data), 1) if text.strip()]
    header = rows[0][1].lower().split() if rows else []
    if header[:1] == ["system"]:
        del rows[0]
    if not rows:
        raise InputError("The file has no scores.")
    if len(header) == 3 and header[0] == "system":
        _read_with_ids(scores, rows, id_last="id" not in header[1])
        return scores
    for line, text in rows:
        system, value = _cells(text, 2, line)
        scores.segments.setdefault(system, []).append(number(value, line))
    single = all(len(values) == 1 for values in scores.segments.values())
    if single and ".seg." not in file.name.lower():
        scores.systems = {system: values[0] for system, values in scores.segments.items()}
        scores.segments = {}
    return scores


def _read_with_ids(scores: ScoreFile, rows: list[tuple[int, str]], id_last: bool) -> None:
    found: dict[str, dict[str, float | None]] = {}
    for line, text in rows:
        system, second, third = _cells(text, 3, line)
        value, segment = (second, third) if id_last else (third, second)
        if segment in found.setdefault(system, {}):
            raise InputError(f"Line {line}: a second score for segment {segment} of {system}.", line=line)
        found[system][segment] = number(value, line)
    ids = dict.fromkeys(segment for values in found.values() for segment in values)
    scores.segment_ids = sorted(ids, key=lambda segment: (len(segment), segment))
    scores.segments = {system: [*map(values.get, scores.segment_ids)] for system, values in found.items()}


def _cells(text: str, count: int, line: int) -> list[str]:
    """Cut from the right, as a system's name may hold spaces."""
    cells = clean(text).rsplit(maxsplit=count - 1)
    if len(cells) != count:
        wanted = "a system and a score" if count == 2 else "a system, a score and a segment id"
        raise InputError(f"Line {line} needs {wanted}, with a tab between them.", line=line)
    return cells


def write(scores: Mapping[str, Iterable[float | None]]) -> Iterator[str]:
    # Adding 0 turns -0.0 into 0.0.
    for system, values in scores.items():
        yield from (f"{system}\t{None if value is None else value + 0}\n" for value in values)
