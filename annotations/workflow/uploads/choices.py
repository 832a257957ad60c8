"""What a manager decides about an upload, and our guess at everything that they leave open."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from django.db.models import QuerySet

from annotations.formats.limits import MAX_NAME_CHARACTERS
from annotations.formats.names import is_reference, short_name
from annotations.formats.reading import ParsedUpload
from annotations.formats.records import SOME_EDITOR, File, Role
from annotations.formats.roles import TRANSLATIONS, guess_post_edits, guess_roles
from annotations.languages import clean_tag, same_language
from annotations.models.corpus import SystemKind, TestSet
from annotations.models.people import Project
from scoring.errors import InputError

# What the sender says that the upload holds. The pages take anything.
TEST_SET, OUTPUT, JUDGEMENTS = "test set", "output", "judgements"
SIDES = ("source_language", "target_language")


@dataclass
class UploadChoices:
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
    # Every line is a segment, though the file looks like a table or JSON.
    as_text: bool = False
    # Whether tables start with a header, where they have none that we know.
    header: bool | None = None
    # Judge what a CAT tool locked or took from a memory, too.
    judge_all: bool = False
    # For judgements; empty to tell it from what they hold.
    protocol: str = ""
    scheme: int | None = None
    # A program made the judgements, for people to review.
    automatic: bool = False
    # The running campaign that the manager came from, and goes back to.
    campaign: int | None = None

    def __post_init__(self) -> None:
        for side in SIDES:
            if typed := getattr(self, side):
                setattr(self, side, clean_tag(typed, side))


def test_sets_of(project: Project) -> QuerySet[TestSet]:
    return project.test_sets.filter(hidden=False)


def assign_roles(project: Project, reading: ParsedUpload, choices: UploadChoices) -> None:
    """Give every column its role and name."""
    columns = {column.key: column for _, column in reading.columns()}
    if unknown := choices.columns.keys() - columns.keys():
        known = ", ".join(list(columns)[:20])
        raise InputError(f"The upload has no column {min(unknown)[:80]!r}. It has: {known}.", field="columns")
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
            column.rater = choice.get("name") or SOME_EDITOR
            continue
        if column.role == Role.REFERENCE and column.language and not is_reference(column.name):
            column.name = "reference"
        column.name = choice.get("name") or column.name
        column.version = choice.get("version") or column.version
        if key not in chosen and column.role in TRANSLATIONS and column.name in kinds:
            column.role = Role.REFERENCE if kinds[column.name] == SystemKind.HUMAN else Role.OUTPUT


def languages_of(reading: ParsedUpload, choices: UploadChoices, test_set: TestSet | None) -> tuple[str, str]:
    """Those of the test set, or as chosen, or as the files or their names say."""
    found = []
    for side, roles in zip(SIDES, [(Role.SOURCE,), (*TRANSLATIONS, Role.POST_EDIT)], strict=True):
        stated = [getattr(sheet, side) for sheet in reading.sheets]
        named = [column.language for _, column in reading.columns() if column.role in roles]
        known = [getattr(test_set or choices, side), *stated, getattr(reading, side), *named]
        found.append(next(filter(None, known), ""))
    return found[0], found[1]


def other_languages(reading: ParsedUpload, languages: tuple[str, str]) -> list[str]:
    """A sentence for each file that says it is in another language."""
    return [
        f"{sheet.name} says that its {side.replace('_', ' ')} is {stated}, not {language}."
        for sheet in reading.sheets
        for side, language in zip(SIDES, languages, strict=True)
        if (stated := getattr(sheet, side)) and not same_language(stated, language)
    ]


def name_of(reading: ParsedUpload, origin: str, files: list[File]) -> str:
    """What the file calls itself, or else the name of the archive or of the source's file."""
    title = next((sheet.title for sheet in reading.sheets if sheet.title), "")
    path = PurePosixPath(origin if any(origin.startswith(file.name) for file in files) else files[0].name)
    if len(path.parts) > 1 and path.parts[0] != "sources":
        return (title or path.parts[0])[:MAX_NAME_CHARACTERS]
    name = short_name(
        PurePosixPath(path.name.removesuffix(".gz").removesuffix(".tar").removesuffix(".zip") or "upload")
    )
    return (title or name.removesuffix(".src").removesuffix(".avg_seg_scores"))[:MAX_NAME_CHARACTERS]
