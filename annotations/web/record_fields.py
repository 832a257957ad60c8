"""Read the fields of a typed record: a dataclass, a msgspec `Struct` or a `TypedDict`.

A field says more about itself as `Annotated[int, Meta(description=, title=, ge=, le=, min_length=,
max_length=, pattern=)]`. Its choices are those of its `Literal` or enum, or `Meta(extra={"choices": ...})`.
"""

import dataclasses
from collections.abc import Iterable
from enum import Enum
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import msgspec
from django.db.models import Model

NO_DEFAULT: Any = msgspec.NODEFAULT
# What Django's forms and the API's serializers call the parts of a `Meta`.
OPTION_NAMES = {
    "description": "help_text",
    "title": "label",
    "ge": "min_value",
    "le": "max_value",
    "min_length": "min_length",
    "max_length": "max_length",
    "pattern": "regex",
}


@dataclasses.dataclass
class RecordField:
    # `list` for any sequence, `dict` for any mapping, `Model` for any model, and `object` for any JSON.
    kind: Any = object
    # What a list or a dict holds.
    child: "RecordField | None" = None
    nullable: bool = False
    required: bool = True
    default: Any = NO_DEFAULT
    # Keyword arguments for a field of a form or a serializer, with those of `Meta.extra`.
    options: dict[str, Any] = dataclasses.field(default_factory=dict)


def is_record(kind: Any) -> bool:
    return is_typeddict(kind) or dataclasses.is_dataclass(kind) or issubclass(kind, msgspec.Struct)


def fields_of(record: Any, only: Iterable[str] = ()) -> dict[str, RecordField]:
    """`only` chooses and orders the fields, and may name properties too."""
    hints = get_type_hints(record, include_extras=True)
    if is_typeddict(record):
        fields = {name: _described(hint) for name, hint in hints.items()}
        for name in record.__optional_keys__:
            fields[name].required = False
    else:
        fields = {}
        listed: Any = dataclasses.fields if dataclasses.is_dataclass(record) else msgspec.structs.fields
        absent = (dataclasses.MISSING, NO_DEFAULT)
        for declared in listed(record):
            field = fields[declared.name] = _described(hints[declared.name])
            field.default = declared.default_factory if declared.default in absent else declared.default
            if field.default in absent:
                field.default = NO_DEFAULT
            field.required = field.default is NO_DEFAULT
    return {name: fields.get(name) or _of_property(getattr(record, name)) for name in only or fields}


def _of_property(declared: property) -> RecordField:
    return _described(get_type_hints(declared.fget, include_extras=True)["return"])


def _described(hint: Any) -> RecordField:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Annotated, Required, NotRequired):
        field = _described(arguments[0])
        for meta in arguments[1:]:
            stated = {option: getattr(meta, part) for part, option in OPTION_NAMES.items()}
            field.options |= {option: value for option, value in stated.items() if value is not None}
            field.options |= meta.extra or {}
        return field
    if origin in (Union, UnionType):
        kinds = [kind for kind in arguments if kind is not NoneType]
        field = _described(kinds[0]) if len(kinds) == 1 else RecordField()
        return dataclasses.replace(field, nullable=NoneType in arguments)
    if origin is Literal:
        return RecordField(str, options={"choices": [(value, value) for value in arguments]})
    if origin:
        is_mapping = hasattr(origin, "keys")
        return RecordField(dict if is_mapping else list, _described(arguments[1 if is_mapping else 0]))
    if hint is Any:
        return RecordField()
    if issubclass(hint, Enum):
        choices = [(member.value, getattr(member, "label", member.value)) for member in hint]
        return RecordField(str, options={"choices": choices})
    return RecordField(Model if issubclass(hint, Model) else hint)
