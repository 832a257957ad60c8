"""A campaign as mt-metrics-eval has its data: higher is better, and None is unrated."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from annotations.formats import scores
from annotations.formats.records import ExportedJudgement
from annotations.languages import base_language
from annotations.models.corpus import Output, SystemKind, TestSet
from annotations.protocols import PROTOCOLS
from annotations.results.exports.judgements import judged_rows
from annotations.results.exports.post_edits import TEXT, lines_of, plain, plain_lines
from annotations.results.exports.request import Download, ExportRequest, file_name, zipped
from annotations.workflow.uploads.ingest import segments_of

# A score is the sum of amounts over the sum of sizes: edits over tokens, or points over segments.
Share = tuple[float, float]


class Table:
    """Each rated segment's share, averaged over its raters."""

    def __init__(self, selection: ExportRequest) -> None:
        self.selection = selection
        self.test_sets = list(dict.fromkeys(output.test_set for output in selection.outputs))
        found: dict[tuple[str, int, int], list[Share]] = defaultdict(list)
        for output, place, judged in judged_rows(selection):
            found[self.name(output), place.test_set_id, place.position].append(_share(judged))
        self.shares = {
            key: (fmean(amount for amount, _ in shares), fmean(size for _, size in shares))
            for key, shares in found.items()
        }

    def name(self, output: Output) -> str:
        return file_name(
            self.selection.names.get((output.system.name, output.version.name), output.system.name)
        )

    def rows(self, test_sets: list[TestSet]) -> dict[str, list[Share | None]]:
        places = [(one.pk, position) for one in test_sets for position in range(one.segments.count())]
        names = sorted(
            {self.name(output) for output in self.selection.outputs if output.test_set in test_sets}
        )
        return {name: [self.shares.get((name, *place)) for place in places] for name in names}

    def lines(self, level: str, test_sets: list[TestSet]) -> Iterator[str]:
        rows = self.rows(test_sets).items()
        if level == "seg":
            return scores.write({name: [_score([share]) for share in shares] for name, shares in rows})
        return scores.write({name: [_score(shares)] for name, shares in rows})


def _share(judged: ExportedJudgement) -> Share:
    if "edits" in judged.figures:
        return -100 * judged.figures["edits"], judged.figures["tokens"]
    return -judged.figures["penalty"] if "penalty" in judged.figures else judged.body["score"], 1


def _score(shares: list[Share | None]) -> float | None:
    size = sum(share[1] for share in shares if share)
    return round(sum(share[0] for share in shares if share) / size, 10) if size else None


def _pair(selection: ExportRequest) -> str:
    return "-".join(
        map(base_language, (selection.campaign.source_language, selection.campaign.target_language))
    )


def _score_name(selection: ExportRequest, level: str) -> str:
    return f"{_pair(selection)}.{PROTOCOLS[selection.campaign.protocol].score_name.lower()}.{level}.score"


def as_score_file(selection: ExportRequest, level: str) -> Download:
    """Several test sets follow each other."""
    table = Table(selection)
    return Download(_score_name(selection, level), TEXT, table.lines(level, table.test_sets))


def as_folders(selection: ExportRequest) -> Download:
    def files() -> Iterator[Download]:
        table = Table(selection)
        for test_set in table.test_sets:
            for name, lines in _folder(table, test_set):
                yield Download(f"{file_name(test_set.name)}/{name}", TEXT, lines)

    return zipped(file_name(selection.campaign.name, "mt-metrics-eval.zip"), files())


def _folder(table: Table, test_set: TestSet) -> Iterator[tuple[str, Iterator[str]]]:
    pair, segments = _pair(table.selection), segments_of(test_set)
    yield f"sources/{pair}.txt", plain(segment.source for segment in segments)
    labels = (
        f"{file_name(one.domain or 'all')}\t{'_'.join(one.document.split()) or f'segment-{number}'}"
        for number, one in enumerate(segments, 1)
    )
    yield f"documents/{pair}.docs", plain(labels)
    references = test_set.outputs.filter(version__system__kind=SystemKind.HUMAN)
    for name, output in {table.name(output): output for output in references.order_by("pk")}.items():
        yield f"references/{pair}.{name}.txt", plain_lines(lines_of(output))
    for output in table.selection.outputs:
        if output.test_set == test_set:
            yield f"system-outputs/{pair}/{table.name(output)}.txt", plain_lines(lines_of(output))
    for level in ("seg", "sys"):
        yield f"human-scores/{_score_name(table.selection, level)}", table.lines(level, [test_set])
