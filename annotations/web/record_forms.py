"""A page's form for a typed record, with the limits, choices and defaults that the API has."""

from datetime import date
from typing import Any

from django import forms
from django.db.models import Model, QuerySet

from annotations.web.record_fields import NO_DEFAULT, RecordField, fields_of, is_record

# Of a field's options, those that mean something to a form.
SHARED_OPTIONS = {"label", "help_text", "min_value", "max_value", "max_length", "choices"}


class LinesField(forms.CharField):
    """A list of texts, one on each line."""

    widget = forms.Textarea({"rows": 3})

    def clean(self, value: Any) -> list[str]:
        return [line for line in super().clean(value).splitlines() if line.strip()]


class ObjectsField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def clean(self, value: Any) -> Any:
        return list(super().clean(value))


class PercentField(forms.FloatField):
    """A share of one, typed as a percentage."""

    def __init__(self, *, min_value: float, max_value: float, initial: float = 0, **options: Any) -> None:
        low, high, first = (round(100 * share) for share in (min_value, max_value, initial))
        super().__init__(min_value=low, max_value=high, initial=first or None, **options)

    def clean(self, value: Any) -> float | None:
        percent = super().clean(value)
        return percent and percent / 100


FIELDS: dict[type, Any] = {
    bool: forms.BooleanField,
    int: forms.IntegerField,
    float: forms.FloatField,
    str: forms.CharField,
    date: forms.DateField,
    list: LinesField,
}


class RecordForm(forms.Form):
    """Has the fields of its `record`, or those that `only` lists. A nested record adds its own."""

    record: Any
    only = ""
    # By field, what only the page needs: a `widget`, other wording, or a `form_class`.
    on_the_page: dict[str, dict[str, Any]] = {}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name, field in fields_of(self.record, self.only.split()).items():
            for inner, declared in (
                fields_of(field.kind) if is_record(field.kind) else {name: field}
            ).items():
                self.fields[inner] = form_field(declared, self.on_the_page.get(inner, {}))
        self.order_fields(self.field_order)

    def choose_among(self, **querysets: QuerySet[Any]) -> None:
        """Say which objects each field offers. Any other is refused."""
        for name, queryset in querysets.items():
            self.fields[name].queryset = queryset  # type: ignore[attr-defined]

    def as_record(self, record: Any = None) -> Any:
        """The record that was filled in, with its defaults where no number or object was given."""
        record = record or self.record
        values = {
            name: self.as_record(field.kind) if is_record(field.kind) else self.cleaned_data.get(name)
            for name, field in fields_of(record).items()
        }
        return record(**{name: value for name, value in values.items() if value is not None})


def form_field(field: RecordField, on_the_page: dict[str, Any]) -> forms.Field:
    options = {name: value for name, value in field.options.items() if name in SHARED_OPTIONS}
    # A default such as 1 is shown and must stay filled in. One such as 0 or "" is an empty field.
    if field.default and field.default is not NO_DEFAULT and not callable(field.default):
        options["initial"] = field.default
    options["required"] = (
        (field.required or "initial" in options) and field.kind is not bool and not field.nullable
    )
    if field.child:
        options.pop("max_length", None)
    if field.kind is date:
        options["widget"] = forms.DateInput({"type": "date"})
    options |= on_the_page
    if form_class := options.pop("form_class", None):
        return form_class(**options)
    if field.kind is Model:
        return forms.ModelChoiceField(None, **options)
    if field.child and field.child.kind is Model:
        return ObjectsField(None, **options)
    if "empty_label" in options:
        options["choices"] = [("", options.pop("empty_label")), *options["choices"]]
    return (forms.ChoiceField if "choices" in options else FIELDS[field.kind])(**options)
