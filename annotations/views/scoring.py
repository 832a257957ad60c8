"""The Scoring page: how a campaign's judgements become scores."""

from dataclasses import asdict
from typing import Any

from django import forms

from annotations.formats.spans import SEVERITIES
from annotations.models.campaigns import Campaign
from annotations.models.corpus import SystemKind
from annotations.protocols import PROTOCOLS
from annotations.results.questions.error_spans.weights import reweighed
from annotations.results.stored import marked_errors, read_report
from annotations.selectors.profile import Profile
from annotations.views.forms import done, errors_on
from annotations.views.pages import Page, form_page
from annotations.workflow.rescoring import check_profile, set_profile
from scoring.errors import InputError
from scoring.mqm import MAX_RULES, MAX_WEIGHT, PRESETS, Weights, top_category
from scoring.ter.morphemes import missing_segmenter
from scoring.ter.settings import HIGHEST_COST, read_synonyms

PRESET_NAMES = {"default": "Freitag et al.", "wmt21": "WMT21 tables", "core": "MQM Core"}
TOKENIZERS = {
    "words": "Words: each word, number and punctuation mark, in any script",
    "whitespace": "Whitespace: what stands between spaces, as in tercom",
    "characters": "Characters",
    "morphemes": "Morphemes: stems and endings apart (segmented HTER)",
}
COST_NAMES = {"case": "Only case changed", "stem": "Same stem", "synonym": "Synonym"}
# Empty rows for new rules. They stand first, as the first rule that matches wins.
SPARE_RULES = 2


class RuleForm(forms.Form):
    category = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.TextInput(
            {"aria-label": "Category", "list": "categories", "placeholder": "Any category"}
        ),
    )
    severity = forms.ChoiceField(required=False, widget=forms.Select({"aria-label": "Severity"}))
    weight = forms.FloatField(
        required=False, min_value=0, max_value=MAX_WEIGHT, widget=forms.NumberInput({"aria-label": "Weight"})
    )

    def __init__(self, *args: Any, severities: list[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [("", "Any severity"), *((name, name) for name in severities)]
        self.fields["severity"].choices = choices  # type: ignore[attr-defined]


RuleForms = forms.formset_factory(RuleForm, extra=0, max_num=MAX_RULES + SPARE_RULES, validate_max=True)


def _rule_forms(campaign: Campaign, data: Any, weights: Weights) -> forms.BaseFormSet:
    """A scheme can have severities of its own, and a rule must keep its own through the form."""
    own = campaign.scheme.severities if campaign.scheme else []
    severities = list(dict.fromkeys([*SEVERITIES, *own, *Profile.of(campaign).weights.severities]))
    rules = [rule | {"weight": f"{rule['weight']:g}"} for rule in weights.to_json()]
    return RuleForms(data, initial=[{}] * SPARE_RULES + rules, form_kwargs={"severities": severities})


class ScoringForm(forms.Form):
    pass_mark = forms.FloatField(
        required=False,
        min_value=0,
        help_text="The most penalty points per 1,000 source words that pass. Empty for none.",
    )
    fail_on_critical = forms.BooleanField(required=False, label="Any critical error fails an output")
    tokenizer = forms.ChoiceField(choices=TOKENIZERS, widget=forms.RadioSelect, label="Tokens")
    ignore_case = forms.BooleanField(required=False, label="Ignore upper and lower case")
    synonyms = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        help_text="One group a line, as in “car = motor car”. The project's campaigns share this list.",
    )
    references = forms.TypedMultipleChoiceField(
        required=False,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        label="References for BLEU and chrF",
        help_text="With none ticked, all are used. A reference is never scored against itself.",
    )

    def __init__(self, campaign: Campaign, data: Any, weights: Weights | None) -> None:
        profile = Profile.of(campaign)
        synonyms = "\n".join(" = ".join(group) for group in profile.hter.synonyms)
        super().__init__(data, initial=profile.to_json() | {"synonyms": synonyms})
        self.settings = PROTOCOLS[campaign.protocol].profile_settings
        self.fields = {name: field for name, field in self.fields.items() if name in self.settings}
        human = campaign.project.systems.filter(kind=SystemKind.HUMAN).order_by("name")
        self.fields["references"].choices = list(human.values_list("pk", "name"))  # type: ignore[attr-defined]
        self.costs = asdict(profile.hter.costs) if "costs" in self.settings else {}
        for name, cost in self.costs.items():
            self.fields[name] = forms.FloatField(
                min_value=0, max_value=HIGHEST_COST, initial=cost, label=COST_NAMES.get(name)
            )
        self.rules = (
            _rule_forms(campaign, data, weights or profile.weights) if "weights" in self.settings else None
        )

    def cost_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.costs]

    def changes(self) -> dict[str, Any]:
        found = dict(self.cleaned_data)
        if self.costs:
            found["costs"] = {name: found.pop(name) for name in self.costs}
            found["synonyms"] = read_synonyms(found["synonyms"].splitlines())
        if self.rules is not None:
            if not self.rules.is_valid():
                raise InputError(f"Each weight must be a number from 0 to {MAX_WEIGHT}.", field="weights")
            typed = self.rules.cleaned_data
            if any(any(rule.values()) and rule["weight"] is None for rule in typed[:SPARE_RULES]):
                raise InputError("A new rule needs a weight.", field="weights")
            found["weights"] = [rule for rule in typed if rule.get("weight") is not None]
        return found


@form_page(Campaign, "results/scoring.html")
def scoring(request: Any, campaign: Campaign) -> Page:
    """A POST stores only with `save`. Without it, it shows the effect of the weights as they are typed."""
    weights = PRESETS.get(request.GET.get("preset", ""))
    form = ScoringForm(campaign, request.POST or None, weights)
    if form.is_valid():
        weights = None
        with errors_on(form):
            if "save" in request.POST:
                set_profile(campaign, form.changes(), marked_errors(campaign), by=request.user)
                return done(request, "Saved. The campaign is being rescored; no judgement has changed.")
            weights = check_profile(campaign, form.changes(), marked_errors(campaign)).weights
    context: dict[str, Any] = {"form": form}
    if form.rules is not None:
        context["effect"] = reweighed(read_report(campaign), weights or Profile.of(campaign).weights)
        names = {category.name for category in campaign.scheme.choices} if campaign.scheme else set()
        names |= set(map(top_category, names))
        context |= {"presets": PRESET_NAMES, "categories": sorted(names), "unsaved": weights is not None}
    if form.costs:
        context["missing_segmenter"] = missing_segmenter(campaign.target_language)
    return context
