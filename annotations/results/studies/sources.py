"""Everything in a project that scores translations."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from django.db.models import Exists, Max, OuterRef

from annotations.languages import same_language
from annotations.models.campaigns import CampaignOutput, Participant
from annotations.models.corpus import Line, Output, SystemKind, TestSet
from annotations.models.people import Project
from annotations.models.scores import ScoreSet
from annotations.protocols import PROTOCOLS
from annotations.protocols.error_spans import ErrorSpans

BUILT_IN = {"bleu": "BLEU", "chrf": "chrF"}


@dataclass(frozen=True)
class ScoreSource:
    origin: Literal["campaign", "scores", "built-in"]
    # The campaign's or the score set's id, or a key of `BUILT_IN`.
    ref: int | str
    name: str
    human: bool
    lower_is_better: bool
    is_mqm: bool
    test_sets: tuple[TestSet, ...]
    # Changes whenever its scores may have.
    revision: int
    url: str = ""
    # One group of a campaign's raters; None for all of them.
    group: str | None = None

    @property
    def key(self) -> str:
        return f"{self.origin}:{self.ref}" + ("" if self.group is None else f":{self.group}")

    @property
    def place(self) -> str:
        return ", ".join(test_set.name for test_set in self.test_sets)

    def shares_test_set(self, other: "ScoreSource") -> bool:
        return not set(self.test_sets).isdisjoint(other.test_sets)

    def may_follow(self, people: "ScoreSource") -> bool:
        """Scores on another test set count where it holds the same translations."""
        if self.origin == "built-in":
            return self.shares_test_set(people)
        languages = self.test_sets[0].target_language, people.test_sets[0].target_language
        return self.key != people.key and same_language(*languages)


def sources_of(project: Project) -> dict[str, ScoreSource]:
    """By key: campaigns and their groups of raters, uploaded scores, then BLEU and chrF."""
    test_sets = {test_set.pk: test_set for test_set in project.test_sets.filter(hidden=False)}
    found = [*_campaigns(project, test_sets), *_uploaded(test_sets), *_built_in(test_sets)]
    return {source.key: source for source in found}


def _campaigns(project: Project, test_sets: dict[int, TestSet]) -> Iterator[ScoreSource]:
    places, groups = defaultdict(list), defaultdict(list)
    added = CampaignOutput.objects.filter(campaign__project=project).order_by("output__test_set")
    for pk, test_set in added.values_list("campaign", "output__test_set").distinct():
        places[pk].append(test_sets[test_set])
    counting = Participant.objects.filter(campaign__project=project, left_out=False).order_by("rater__group")
    for pk, group in counting.values_list("campaign", "rater__group").distinct():
        groups[pk].append(group)

    for campaign in project.campaigns.filter(items_done__gt=0).order_by("pk"):
        protocol = PROTOCOLS[campaign.protocol]
        whole = ScoreSource(
            origin="campaign",
            ref=campaign.pk,
            name=f"{campaign.name} ({protocol.score_name})",
            human=True,
            lower_is_better=protocol.lower_is_better,
            is_mqm=isinstance(protocol.scored, ErrorSpans),
            test_sets=tuple(places[campaign.pk]),
            revision=campaign.revision,
            url=campaign.get_absolute_url(),
        )
        yield whole
        if len(groups[campaign.pk]) > 1:
            for group in groups[campaign.pk]:
                yield replace(whole, group=group, name=f"{whole.name}, {group or 'raters in no group'}")


def _uploaded(test_sets: dict[int, TestSet]) -> Iterator[ScoreSource]:
    for score_set in ScoreSet.objects.filter(test_set__in=list(test_sets)).order_by("test_set", "name"):
        yield ScoreSource(
            origin="scores",
            ref=score_set.pk,
            name=score_set.name,
            human=score_set.human,
            lower_is_better=score_set.lower_is_better,
            is_mqm=score_set.is_mqm,
            test_sets=(test_sets[score_set.test_set_id],),
            revision=score_set.revision,
            url=score_set.get_absolute_url(),
        )


def _built_in(test_sets: dict[int, TestSet]) -> Iterator[ScoreSource]:
    references = Output.objects.filter(test_set__in=list(test_sets), version__system__kind=SystemKind.HUMAN)
    with_text = references.filter(Exists(Line.objects.filter(output=OuterRef("pk"))))
    newest = dict(with_text.values_list("test_set").annotate(Max("pk")))
    if newest:
        places = tuple(test_sets[pk] for pk in sorted(newest))
        for ref, name in BUILT_IN.items():
            yield ScoreSource("built-in", ref, name, False, False, False, places, max(newest.values()))
