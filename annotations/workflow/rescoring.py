"""Change a campaign's scoring profile, or the project's synonyms. No judgement is touched."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction

from annotations.models.campaigns import Campaign
from annotations.models.corpus import SystemKind
from annotations.models.people import Project, User
from annotations.protocols import PROTOCOLS
from annotations.selectors.profile import Profile
from annotations.workflow.revisions import changing
from scoring.errors import InputError
from scoring.ter.morphemes import missing_segmenter

MOST_SYNONYMS = 10_000


def check_profile(
    campaign: Campaign, changes: Mapping[str, Any], marked: Iterable[tuple[str, ...]]
) -> Profile:
    """The profile as it would be after `changes`. `marked` has each (category, severity) that is in use."""
    protocol = PROTOCOLS[campaign.protocol]
    for name in changes:
        if name not in protocol.profile_settings:
            raise InputError(f"{protocol.score_name} has no setting {name!r}.", field=name)
    if len(changes.get("synonyms", ())) > MOST_SYNONYMS:
        raise InputError(f"The limit is {MOST_SYNONYMS:,} groups of synonyms.", field="synonyms")
    costs = campaign.profile.get("costs", {}) | changes.get("costs", {})
    profile = Profile.of(campaign, **{**changes, "costs": costs})
    if not math.isfinite(profile.pass_mark or 0):
        raise InputError("The pass mark must be a number.", field="pass_mark")
    if changes.get("tokenizer") == "morphemes" and (advice := missing_segmenter(campaign.target_language)):
        raise InputError(advice, field="tokenizer")
    human = campaign.project.systems.filter(kind=SystemKind.HUMAN).values_list("pk", flat=True)
    if not set(changes.get("references", ())) <= set(human):
        raise InputError("A reference must be one of the project's human systems.", field="references")
    if "weights" in changes:
        _check_every_error_has_a_weight(campaign, profile, marked)
    return profile


@transaction.atomic
def set_profile(
    campaign: Campaign, changes: Mapping[str, Any], marked: Iterable[tuple[str, ...]], *, by: User | None
) -> None:
    """Settings that are not named stay. New synonyms rescore the project's other campaigns too."""
    before, after = Profile.of(campaign), check_profile(campaign, changes, marked)
    if before.hter.synonyms != after.hter.synonyms:
        _set_synonyms(campaign.project, [list(group) for group in after.hter.synonyms], by)
    old = dict(before.to_json())
    changed = {name: value for name, value in after.to_json().items() if value != old[name]}
    names = ", ".join(name.replace("_", " ") for name in changed)
    # With no change it still rescores, which is how a newly installed segmenter reaches finished work.
    with changing(campaign, names and f"Changed the scoring profile: {names}", by=by, even_closed=True):
        campaign.profile |= changed
        campaign.save(update_fields=["profile"])
        if {"tokenizer", "ignore_case"} & set(changed):
            campaign.campaign_outputs.update(estimate=None)


def _set_synonyms(project: Project, groups: list[list[str]], by: User | None) -> None:
    project.synonyms = groups
    project.save(update_fields=["synonyms"])
    edited = [name for name, protocol in PROTOCOLS.items() if "synonyms" in protocol.profile_settings]
    for campaign in project.campaigns.filter(protocol__in=edited).order_by("pk"):
        with changing(campaign, "Changed the project's synonyms", by=by, even_closed=True):
            pass


def _check_every_error_has_a_weight(
    campaign: Campaign, profile: Profile, marked: Iterable[tuple[str, ...]]
) -> None:
    """Those that raters have marked, and those that they still can."""
    kinds, scheme = list(marked), campaign.scheme
    if scheme and not campaign.imported:
        for choice in scheme.choices:
            severities = [choice.severity] if choice.severity else scheme.severities
            kinds += [(choice.name, severity) for severity in severities]
    for category, severity in kinds:
        try:
            profile.weights.units(category, severity)
        except InputError:
            message = (
                f"No rule gives a weight to a {severity} error in {category}. Add a rule for {severity}."
            )
            raise InputError(message, field="weights") from None
