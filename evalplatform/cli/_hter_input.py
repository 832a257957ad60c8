"""Two line-aligned files, read side by side in constant memory."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, zip_longest
from pathlib import Path
from typing import BinaryIO

from annotations.formats.lines import stream_lines
from scoring.errors import InputError, in_file

BATCH_CHARACTERS = 2_000_000


def batches(mt: Path, pe: Path, *, show_progress: bool) -> Iterator[tuple[int, list[str], list[str]]]:
    """The number of a batch's first line, its translations and its post-edits."""
    with _opened(mt, show_progress) as mt_file, pe.open("rb") as pe_file:
        pairs = zip_longest(lines_of(mt, mt_file), lines_of(pe, pe_file))
        translations: list[str] = []
        post_edits: list[str] = []
        done = size = 0
        for translation, post_edit in pairs:
            if translation is None or post_edit is None:
                surplus = (old or new or "" for old, new in chain([(translation, post_edit)], pairs))
                _refuse_unless_blank(surplus, mt, pe, done + len(translations), mt_ended=translation is None)
                break
            if size > BATCH_CHARACTERS:
                yield done + 1, translations, post_edits
                translations, post_edits, done, size = [], [], done + len(translations), 0
            translations.append(translation)
            post_edits.append(post_edit)
            size += len(translation) + len(post_edit) + 2
        if not translations:
            raise InputError(f"{mt} and {pe} are empty. They need one segment a line.")
        yield done + 1, translations, post_edits


def lines_of(path: Path, file: BinaryIO) -> Iterator[str]:
    with in_file(path):
        yield from stream_lines(file)


def _refuse_unless_blank(surplus: Iterator[str], mt: Path, pe: Path, shared: int, *, mt_ended: bool) -> None:
    """Blank lines after the end of the other file are no segments, as in an upload."""
    blank = Counter(not line.strip() for line in surplus)
    if blank[False]:
        counts = (shared, shared + blank.total()) if mt_ended else (shared + blank.total(), shared)
        raise InputError(
            f"The files differ in their number of lines: {counts[0]} in {mt}, {counts[1]} in {pe}. "
            "Each translation needs its post-edit on the same line; an empty line is a segment too."
        )


@contextmanager
def _opened(path: Path, show_progress: bool) -> Iterator[BinaryIO]:
    if not (show_progress and sys.stderr.isatty() and path.is_file()):
        with path.open("rb") as file:
            yield file
        return
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.open(path, "rb", description="Scoring", console=console, transient=True) as file:
        yield file
