from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Literal, NotRequired, TypedDict

import pytest
from msgspec import Meta, Struct

from annotations.models.people import Project
from annotations.web import access
from annotations.web.record_forms import PercentField, RecordForm
from annotations.web.records import serializer_for
from scoring.errors import InputError


class Part(Struct):
    side: Literal["source", "target"] = "target"
    weights: dict[str, float | None] = {}


@dataclass
class Order:
    name: Annotated[str, Meta(min_length=1, max_length=5, title="Its name", description="Short.")]
    count: Annotated[int, Meta(ge=1, le=9)] = 1
    share: Annotated[float, Meta(ge=0, le=1)] = 0
    size: Annotated[int, Meta(ge=1)] | None = None
    tags: Sequence[str] = ()
    parts: list[Annotated[Part, Meta(extra={"component": "Piece"})]] = field(default_factory=list)
    projects: Sequence[Project] = ()

    @property
    def double(self) -> int:
        return 2 * self.count


class Receipt(TypedDict):
    at: datetime | None
    note: NotRequired[str]


def read(data, **options):
    bound = serializer_for(Order, **options)(data=data)
    return bound.validated_data if bound.is_valid() else bound.errors


def test_a_request_gets_its_defaults_and_nested_records():
    sent = read({"name": "a", "size": None, "parts": [{"weights": {"x": None}}]})
    assert Order(**sent) == Order("a", parts=[Part("target", {"x": None})])


@pytest.mark.parametrize(
    "bad",
    [
        {"name": ""},
        {"name": "longer"},
        {"count": 10},
        {"count": None},
        {"size": 0},
        {"parts": [{"side": "x"}]},
    ],
)
def test_a_request_is_held_to_the_declared_limits(bad):
    bound = serializer_for(Order)(data={"name": "a"} | bad)
    assert not bound.is_valid()
    assert bound.errors.keys() == bad.keys()


def test_a_change_has_only_what_it_names():
    assert read({"count": 2}, required=False) == {"count": 2}


def test_an_answer_takes_chosen_fields_and_properties():
    answer = serializer_for(Order, only="count double parts", required=True)(Order("a", 2, parts=[Part()]))
    assert answer.data == {"count": 2, "double": 4, "parts": [{"side": "target", "weights": {}}]}
    assert answer.fields["parts"].child.fields["side"].required


def test_a_typed_dict_may_lack_a_key():
    assert serializer_for(Receipt)({"at": datetime(2020, 1, 2, tzinfo=UTC)}).data == {
        "at": "2020-01-02T00:00:00Z"
    }


def test_a_record_has_one_serializer_under_each_name():
    assert type(serializer_for(Order)().fields["parts"].child) is serializer_for(Part, "Piece")
    assert serializer_for(Part, "Piece").__name__ == "PieceSerializer"


def test_ids_become_objects_and_one_from_elsewhere_is_refused(project):
    sent = read({"name": "a", "projects": [project.pk]})
    assert access.with_chosen(sent, projects=Project.objects.all())["projects"] == [project]
    with pytest.raises(InputError, match=f"There is no project {project.pk} here."):
        access.with_chosen(sent, projects=Project.objects.none())


class OrderForm(RecordForm):
    record = Order
    only = "name count share size tags"
    on_the_page = {"share": {"form_class": PercentField}}


def test_a_form_has_the_same_limits_and_defaults():
    form = OrderForm
    filled = form({"name": "a", "count": "2", "share": "50", "tags": "x\n\ny"})
    assert filled.is_valid()
    assert filled.as_record() == Order("a", 2, 0.5, tags=["x", "y"])
    assert form({"name": "longer", "count": "10", "share": "101"}).errors.keys() == {"name", "count", "share"}
    assert (form()["name"].label, form()["name"].help_text, form()["count"].value()) == (
        "Its name",
        "Short.",
        1,
    )
