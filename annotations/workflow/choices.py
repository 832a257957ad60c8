"""What a manager decides about an upload, and our guess at everything that they leave open."""

from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from django.db.models import Count, QuerySet

from annotations.formats.limits import MAX_NAME_CHARACTERS
from annotations.formats.names import is_reference, short_name
from annotations.formats.reading import Reading
from annotations.formats.records import File, Role, Sheet
from annotations.formats.roles import TRANSLATIONS, guess_post_edits, guess_roles
from annotations.languages import clean_tag, same_language
from annotations.models.corpus import System, TestSet
from annotations.models.people import Project
from scoring.errors import InputError

# What the sender says that the upload holds. The pages take anything.
TEST_SET, OUTPUT, JUDGEMENTS = "test set", "output", "judgements"


@dataclass
class Choices:
    expect: str = ""
    # Of a new test set, and of the campaign that its judgements make.
    name: str = ""
    source_language: str = ""
    target_language: str = ""
    # The stored test set that the files belong to.
    test_set: int | None = None
    # By a column's key, any of its `role`, `name` and `version`.
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    # For an upload of one output.
    system: str = ""
    version: str = ""
    kind: str = ""
    # Judge what a CAT tool locked or took from a memory, too.
    judge_all: bool = False
    # For judgements; empty to tell it from what they hold.
    protocol: str = ""
    scheme: int | None = None
    # A program made the judgements, for people to review.
    automatic: bool = False
    # The running campaign that the manager came from, and goes back to.
    campaign: int | None = None


def test_sets_of(project: Project) -> QuerySet[TestSet]:
    return project.test_sets.filter(hidden=False)


def settle_roles(project: Project, reading: Reading, choices: Choices) -> None:
    """Give every column its role and name."""
    columns = {column.key: column for _, column in reading.columns()}
    if unknown := choices.columns.keys() - columns.keys():
        known = ", ".join(list(columns)[:20])
        raise InputError(f"The upload has no column {min(unknown)[:80]!r}. It has: {known}.", field="columns")
    if len(columns) == 1 and choices.expect in (TEST_SET, OUTPUT):
        next(iter(columns.values())).role = Role.SOURCE if choices.expect == TEST_SET else Role.OUTPUT
    chosen = {key: Role(choice["role"]) for key, choice in choices.columns.items() if choice.get("role")}
    for key, role in chosen.items():
        columns[key].role = role
    guess_roles(reading, choices.source_language, has_source=bool(choices.test_set))
    if choices.expect == JUDGEMENTS:
        guess_post_edits(reading)
    kinds = dict(project.systems.values_list("name", "kind"))
    for key, column in columns.items():
        choice = choices.columns.get(key, {})
        column.role = chosen.get(key, column.role)
        if column.role == Role.POST_EDIT:
            column.rater = choice.get("name") or "Imported editor"
            continue
        if column.role == Role.REFERENCE and column.language and not is_reference(column.name):
            column.name = "reference"
        column.name = choice.get("name") or column.name
        column.version = choice.get("version") or column.version
        if key not in chosen and column.role in TRANSLATIONS and column.name in kinds:
            column.role = Role.REFERENCE if kinds[column.name] == System.Kind.HUMAN else Role.OUTPUT


def with_guesses(project: Project, reading: Reading, choices: Choices) -> Choices:
    """For a drop on the page: files without a source go to the test set that they fit."""
    if choices.test_set or choices.expect:
        return choices
    test_sets = test_sets_of(project).annotate(size=Count("segments")).order_by("-pk")
    if choices.campaign:
        test_sets = test_sets.filter(
            pk__in=project.test_sets.filter(outputs__entries__campaign=choices.campaign)
        )
    fitting = next((one for one in test_sets if _fits(one, one.size, reading, bool(choices.campaign))), None)
    if (
        fitting is None
        and choices.campaign
        and len(reading.sheets) == 1
        and len(reading.sheets[0].columns) == 1
    ):
        fitting = test_sets.first()
    return replace(choices, test_set=fitting.pk if fitting else None)


def _fits(test_set: TestSet, size: int, reading: Reading, expected: bool) -> bool:
    sheets = reading.sheets
    if sourced := [sheet for sheet in sheets if sheet.having(Role.SOURCE)]:
        first = sourced[0]
        return (
            len(first) == size
            and _same_target(first, test_set, reading)
            and first.texts(Role.SOURCE)
            == list(test_set.segments.order_by("position").values_list("source", flat=True))
        )
    if sheets:
        # Several files that nothing is known about are more likely a new source with its outputs.
        unknown = [column for _, column in reading.columns() if column.role is None]
        brings_source = (
            len(unknown) > 1
            and not expected
            and not test_set.project.systems.filter(name__in=[column.name for column in unknown])
        )
        return len(sheets[0]) == size and not brings_source
    systems = {name for scores in reading.scores for name in (*scores.segments, *scores.systems)}
    return test_set.outputs.filter(system__name__in=list(systems)[:500]).count() * 2 > len(systems)


def _same_target(sheet: Sheet, test_set: TestSet, reading: Reading) -> bool:
    stated = sheet.target_language or reading.target_language
    return not stated or same_language(stated, test_set.target_language)


def languages_of(reading: Reading, choices: Choices, test_set: TestSet | None) -> tuple[str, str]:
    """Those of the test set, or as chosen, or as the files say. A file that says otherwise is refused."""
    found = []
    for side, roles in [
        ("source_language", (Role.SOURCE,)),
        ("target_language", (*TRANSLATIONS, Role.POST_EDIT)),
    ]:
        stated = [(sheet.name, getattr(sheet, side)) for sheet in reading.sheets if getattr(sheet, side)]
        hints = [column.language for _, column in reading.columns() if column.role in roles]
        guess = next(filter(None, [*(tag for _, tag in stated), getattr(reading, side), *hints]), "")
        language = getattr(test_set or choices, side) or guess
        language = clean_tag(language, side) if language else ""
        # On the page the manager sees what the file says, and may know better.
        for name, tag in stated if test_set or choices.expect else ():
            if not same_language(tag, language) and not choices.columns:
                what = side.replace("_", " ")
                raise InputError(f"{name} says that its {what} is {tag}, not {language}.", field="file")
        found.append(language)
    return found[0], found[1]


def name_of(reading: Reading, origin: str, files: list[File]) -> str:
    """What the file calls itself, or else the name of the archive or of the source's file."""
    title = next((sheet.title for sheet in reading.sheets if sheet.title), "")
    path = PurePosixPath(origin if any(origin.startswith(file.name) for file in files) else files[0].name)
    name = short_name(
        PurePosixPath(path.name.removesuffix(".gz").removesuffix(".tar").removesuffix(".zip") or "upload")
    )
    return (title or name.removesuffix(".src").removesuffix(".avg_seg_scores"))[:MAX_NAME_CHARACTERS]
