"""How a campaign's judgements become scores. It can change at any time, and a change only rescores."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from annotations.models.campaigns import Campaign
from scoring.mqm import Weights, load_weights
from scoring.ter.settings import Settings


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

    def to_json(self) -> dict[str, Any]:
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
