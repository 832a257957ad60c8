"""Where files dropped on the page most likely belong. The manager sees the guess, and can change it."""

from dataclasses import replace

from django.db.models import Count

from annotations.formats.align import match_sources
from annotations.formats.reading import ParsedUpload
from annotations.formats.records import ParsedColumn, ParsedSheet, Role
from annotations.languages import same_language
from annotations.models.corpus import Output, SystemKind, TestSet
from annotations.models.people import Project
from annotations.workflow.uploads.choices import ColumnChoice, UploadChoices, languages_of, test_sets_of
from annotations.workflow.uploads.ingest import segments_of

NEWEST_TEST_SETS = 12


def with_guesses(project: Project, parsed: ParsedUpload, choices: UploadChoices) -> UploadChoices:
    if choices.test_set or choices.expect:
        return choices
    test_sets = test_sets_of(project).annotate(size=Count("segments")).order_by("-pk")
    rated = Output.objects.filter(campaign_outputs__campaign=choices.campaign or 0)
    if choices.campaign:
        test_sets = test_sets.filter(pk__in=rated.values("test_set"))
    fitting = [one for one in test_sets[:NEWEST_TEST_SETS] if _fits(one, one.size, parsed, choices)]
    columns = [column for _, column in parsed.columns() if column.role in (None, Role.OUTPUT)]
    if choices.campaign and len(columns) == 1:
        # One output for a running campaign. With the wrong number of lines it is still meant for it.
        has_source = any(sheet.having(Role.SOURCE) for sheet in parsed.sheets)
        earlier = rated.filter(test_set__in=fitting) if fitting or has_source else rated
        machines = earlier.filter(version__system__kind=SystemKind.MACHINE).order_by("-pk")
        if closest := _closest(columns[0], list(machines[:20])):
            named = project.systems.filter(name=columns[0].name).exists()
            chosen = {} if named else {columns[0].key: ColumnChoice(name=closest.system.name)}
            return replace(choices, test_set=closest.test_set_id, columns=chosen)
    return replace(choices, test_set=fitting[0].pk if fitting else None)


def _closest(column: ParsedColumn, outputs: list[Output]) -> Output | None:
    """A new version shares most lines with its own system."""
    texts = {cell.text for cell in column.cells if cell}
    return max(
        outputs,
        key=lambda output: len(texts.intersection(output.lines.values_list("translation__text", flat=True))),
        default=None,
    )


def _fits(test_set: TestSet, size: int, parsed: ParsedUpload, choices: UploadChoices) -> bool:
    target = languages_of(parsed, choices, None)[1]
    if target and not same_language(target, test_set.target_language):
        return False
    if sourced := [sheet for sheet in parsed.sheets if sheet.having(Role.SOURCE)]:
        return len(sourced[0]) <= size and _has_its_source(sourced[0], test_set)
    if not parsed.sheets:
        systems = list({name for scores in parsed.scores for name in (*scores.segments, *scores.systems)})
        return test_set.outputs.filter(version__system__name__in=systems[:500]).count() * 2 > len(systems)
    first = next((column for _, column in parsed.columns() if column.role is None), None)
    # Of several files that nothing is known about, one is likely to be a new source.
    unknown = sum(column.role in (None, Role.REFERENCE) for _, column in parsed.columns())
    known = first and test_set.project.systems.filter(name=first.name).exists()
    return len(parsed.sheets[0]) == size and bool(unknown < 2 or known or choices.campaign)


def _has_its_source(sheet: ParsedSheet, test_set: TestSet) -> bool:
    segments = segments_of(test_set)
    matched = set(match_sources(sheet, segments))
    return None not in matched and all(
        index in matched or one.set_aside for index, one in enumerate(segments)
    )
