"""How a campaign's judgements become scores. It can change at any time, and a change only rescores."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Self, TypedDict

from msgspec import Meta

from annotations.models.campaigns import Campaign
from scoring.mqm import Weights, load_weights
from scoring.ter.settings import TOKENIZERS, Settings


class ScoringProfile(TypedDict, total=False):
    """A campaign has only the settings of its protocol."""

    weights: Annotated[
        object,
        Meta(
            description="MQM: `default`, `wmt21`, `core`, or rules `{category, severity, weight}` in order."
        ),
    ]
    pass_mark: Annotated[float | None, Meta(description="MQM: the most points per 1,000 source words.", ge=0)]
    fail_on_critical: bool
    tokenizer: Annotated[str, Meta(extra={"choices": TOKENIZERS})]
    ignore_case: bool
    costs: Annotated[
        dict[str, float],
        Meta(description="Weighted HTER: insertion, deletion, substitution, shift, case, stem, synonym."),
    ]
    synonyms: Annotated[
        list[list[Annotated[str, Meta(min_length=1)]]],
        Meta(description="Groups, shared by the whole project."),
    ]
    references: Annotated[list[int], Meta(description="Human systems for BLEU and chrF; empty for all.")]


@dataclass(frozen=True)
class Profile:
    weights: Weights
    # The most penalty points per 1,000 source words that pass.
    pass_mark: float | None
    fail_on_critical: bool
    # The tokenizer, case and costs of HTER, with the project's synonyms.
    hter: Settings
    # The ids of the human systems that BLEU and chrF take as references; empty for all of them.
    references: list[int]

    @classmethod
    def of(cls, campaign: Campaign, **changes: Any) -> Self:
        """`changes` are checked as they are read, and stored nowhere."""
        stored = {"synonyms": campaign.project.synonyms} | campaign.profile | changes
        return cls(
            weights=load_weights(
                stored.get("weights", campaign.scheme.weights if campaign.scheme else "default")
            ),
            pass_mark=stored.get("pass_mark"),
            fail_on_critical=stored.get("fail_on_critical", False),
            hter=Settings.from_profile(stored, campaign.target_language),
            references=stored.get("references", []),
        )

    def to_json(self) -> ScoringProfile:
        """Without the synonyms, which belong to the project."""
        return {
            "weights": self.weights.to_json(),
            "pass_mark": self.pass_mark,
            "fail_on_critical": self.fail_on_critical,
            "tokenizer": self.hter.tokenizer,
            "ignore_case": self.hter.ignore_case,
            "costs": asdict(self.hter.costs),
            "references": self.references,
        }
