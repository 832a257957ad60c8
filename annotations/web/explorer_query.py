"""The explorer's query string, for its page and its API alike."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotations.models.campaigns import Campaign
from annotations.models.corpus import Document, SystemKind
from annotations.protocols import PROTOCOLS
from annotations.results.explorer.filters import FLAGS, ExplorerQuery
from annotations.results.explorer.matches import sides_of
from annotations.results.figures.drawing import OPERATIONS
from annotations.results.scores.scored_items import ScoredItems
from annotations.results.scores.snapshot import outputs_of

MAX_IDS = 1000
SORTS = {
    "": "Test set order",
    "worst": "Worst first",
    "best": "Best first",
    "disagreement": "Raters differ most",
}
SIDE_BY_SIDE_SORTS = {
    "": "First wins",
    "losses": "Second wins",
    "position": "Test set order",
}


def sorts_for(query: Mapping[str, Any]) -> dict[str, str]:
    return SIDE_BY_SIDE_SORTS if query.get("versus") else SORTS


class Options(forms.Widget):
    """A `<select>` that keeps a value which is none of its options. Django's is slow on long lists."""

    options: Iterable[tuple[Any, str]] = ()

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
        return ",".join(filter(None, data.getlist(name)))

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options, chosen = {"": "Any"} | {str(key): label for key, label in self.options}, str(value or "")
        options.setdefault(chosen, f"{chosen.count(',') + 1} chosen" if chosen[:1].isdecimal() else chosen)
        rows = ((key, " selected" * (key == chosen), label) for key, label in options.items())
        listed = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html('<select name="{}" id="{}">{}</select>', name, attrs["id"], listed)


class Ids(forms.CharField):
    widget = Options

    def clean(self, value: Any) -> list[int]:
        parts = [part.strip() for part in super().clean(value).split(",") if part.strip()]
        if len(parts) > MAX_IDS or not all(part.isdecimal() and len(part) < 16 for part in parts):
            raise forms.ValidationError(f"Give up to {MAX_IDS:,} ids, which are whole numbers.")
        return [int(part) for part in parts]


class QueryForm(forms.Form):
    output = Ids(label="System", help_text="Ids of outputs.")
    versus = Ids(label="Beside", help_text="Ids of outputs to set beside those of `output`.")
    test_set = Ids(help_text="Ids of test sets.")
    document = Ids(help_text="Ids of documents.")
    domain = forms.CharField(widget=Options)
    rater = Ids(help_text="Ids of raters.")
    group = forms.CharField(widget=Options, help_text="A group of raters.")
    category = forms.CharField(
        widget=Options, help_text="Count only these errors: `Accuracy/Omission`. Commas join several."
    )
    severity = forms.CharField(
        widget=Options, help_text="Count only these errors: `major`, or `major,critical`."
    )
    operation = forms.ChoiceField(
        label="Edit",
        choices=[(name, name) for name in OPERATIONS],
        widget=Options,
        help_text="Count only these edits.",
    )
    q = forms.CharField(label="Text", max_length=200, help_text="In the source, translation or post-edit.")
    sort = forms.ChoiceField(
        label="Order",
        choices=SORTS | SIDE_BY_SIDE_SORTS,
        widget=Options,
        help_text="With `versus`, by default where `output` wins.",
    )
    kind = forms.ChoiceField(choices=SystemKind.choices, widget=Options)
    min_score = forms.FloatField(label="Score from", help_text="Of a single judgement.")
    max_score = forms.FloatField(label="Score up to")
    min_words = forms.IntegerField(
        label="Words from", min_value=0, max_value=10**6, help_text="In the source."
    )
    max_words = forms.IntegerField(label="Words up to", min_value=0, max_value=10**6)
    reused = forms.BooleanField(help_text="Only reused judgements.")
    reviewed = forms.BooleanField(help_text="Only reviewed judgements.")
    prefilled = forms.BooleanField(help_text="Only those that began from an earlier post-edit.")
    changed = forms.BooleanField(
        label="Texts differ", help_text="With `versus`, only where the texts differ."
    )
    segment = Ids(help_text="Ids of segments.")
    item = Ids(help_text="Ids of items.")

    def __init__(self, data: QueryDict, campaign: Campaign) -> None:
        super().__init__(data, label_suffix="")
        self.campaign = campaign
        self.outputs = outputs_of(campaign)
        for field in self.fields.values():
            field.required, field.help_text = False, ""

    def clean(self) -> None:
        first, second = (set(self.cleaned_data.get(name, ())) for name in ("output", "versus"))
        if second and (not first or first & second):
            self.add_error("versus", "Choose two different systems to set side by side.")
        if self.cleaned_data.get("operation") and not PROTOCOLS[self.campaign.protocol].edits_text:
            self.add_error("operation", "Only post-edits have edits.")

    def query(self) -> ExplorerQuery:
        return ExplorerQuery(**self.cleaned_data)

    def offer(self, sheet: ScoredItems) -> None:
        """Fill in the options, and drop the fields that this campaign gives no choice in."""
        for name, options in self._options(sheet).items():
            self.fields[name].widget.options = options
            if len(options) < 2 and not self[name].data:
                del self.fields[name]
        for name in FLAGS:
            if not getattr(sheet, name).any() and not self[name].data:
                del self.fields[name]
        if not self.data.get("versus"):
            del self.fields["changed"]

    def _options(self, sheet: ScoredItems) -> dict[str, list[tuple[Any, str]]]:
        systems = [(",".join(map(str, side.outputs)), side.name) for side in sides_of(self.outputs)]
        test_sets = {output.test_set_id: output.test_set.name for output in self.outputs}
        found = Document.objects.filter(test_set__in=test_sets).order_by("pk")
        documents = list(found.values_list("pk", "name", "domain"))
        taking_part = self.campaign.participants.filter(left_out=False).order_by("rater__name")
        raters = list(taking_part.values_list("rater", "rater__name", "rater__group"))
        categories = [name for category, _ in sheet.kinds for name in (category, category.split("/")[0])]
        return {
            "output": systems,
            "versus": [("", "None"), *systems] if len(systems) > 1 else [],
            "test_set": list(test_sets.items()),
            "document": [row[:2] for row in documents],
            "domain": _named(row[2] for row in documents),
            "rater": [row[:2] for row in raters],
            "group": _named(row[2] for row in raters),
            "category": _named(categories),
            "severity": _named(severity for _, severity in sheet.kinds),
            "operation": _named(OPERATIONS if PROTOCOLS[self.campaign.protocol].edits_text else ()),
            "kind": _named(output.system.kind for output in self.outputs),
            "sort": list(sorts_for(self.data).items()),
            "segment": [],
            "item": [],
        }


def _named(names: Iterable[str]) -> list[tuple[Any, str]]:
    return [(name, name) for name in sorted(set(names) - {""})]
