"""MQM weights, and the penalty that they give a rater's errors."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from hashlib import blake2b
from typing import Any

from scoring.errors import InputError

# Penalties are summed in thousandths of a point, so that ten errors of 0.1 tie with one of 1.
UNIT = 1000
MAX_WEIGHT = 1000
MAX_RULES = 200
# The upper edges of Freitag et al.'s bins, all but the last.
MQM_BINS = (0, 5, 10, 15, 20, 24.99)
# The severities of rows in a WMT file that are no errors: a clean rating and an attention check.
NOT_ERRORS = ("no-error", "hotw-test")

Error = Mapping[str, Any]


def _path(category: str) -> str:
    """Files write `Non-translation!`, `non_translation` and `Nontranslation`."""
    return re.sub(r"[\s!_-]", "", category.lower()) + "/"


def in_category(category: str, name: str) -> bool:
    """`Accuracy/Omission` is in `Accuracy` and in itself. Everything is in the empty name."""
    return not name or _path(category).startswith(_path(name))


def top_category(category: str) -> str:
    """`Accuracy` for `accuracy/omission`."""
    name = category.partition("/")[0].strip(" !")
    return name[:1].upper() + name[1:] if name.islower() else name or "No category"


@dataclass(frozen=True)
class Rule:
    """An empty category or severity matches any."""

    category: str
    severity: str
    weight: float


@dataclass(frozen=True)
class Weights:
    """Rules, of which the first that matches an error weighs it."""

    rules: tuple[Rule, ...]
    _matched: dict[tuple[str, str], Rule] = field(default_factory=dict, init=False, compare=False, repr=False)

    @property
    def severities(self) -> list[str]:
        return list(dict.fromkeys(rule.severity for rule in self.rules if rule.severity))

    @property
    def signature(self) -> str:
        """The preset's name, or else a hash of the rules."""
        for name, preset in PRESETS.items():
            if preset == self:
                return f"weights:{name}"
        return f"weights:custom-{blake2b(json.dumps(self.to_json()).encode(), digest_size=4).hexdigest()}"

    def to_json(self) -> list[dict[str, Any]]:
        return [asdict(rule) for rule in self.rules]

    def units(self, category: str, severity: str) -> int:
        return round(self._rule(category, severity).weight * UNIT)

    def penalty(self, errors: Iterable[Error]) -> float:
        """One rater's score for one segment."""
        return sum(self.units(error.get("category") or "", error["severity"]) for error in errors) / UNIT

    def is_major(self, category: str, severity: str) -> bool:
        """Whether the error costs the Major weight, which the study of stability varies."""
        rule = self._rule(category, severity)
        as_major = rule.severity == "critical" and Rule("", "major", rule.weight) in self.rules
        return not rule.category and (rule.severity == "major" or as_major)

    def _rule(self, category: str, severity: str) -> Rule:
        if (category, severity) not in self._matched:
            self._matched[category, severity] = self._first_match(category, severity)
        return self._matched[category, severity]

    def _first_match(self, category: str, severity: str) -> Rule:
        if severity.lower() in NOT_ERRORS:
            return Rule("", "", 0)
        if severity.lower() not in self.severities:
            raise InputError(f"Unknown severity {severity!r}. Use one of: {', '.join(self.severities)}.")
        for rule in self.rules:
            if rule.severity in ("", severity.lower()) and in_category(category, rule.category):
                return rule
        raise InputError(f"No weight for a {severity} error in {category!r}. Add a rule for {severity}.")


_WMT21 = (
    Rule("Accuracy/Creative reinterpretation", "", 0),
    Rule("Creative reinterpretation", "", 0),
    Rule("Non-translation", "", 25),
    Rule("Fluency/Punctuation", "minor", 0.1),
    Rule("", "minor", 1),
    Rule("", "major", 5),
    Rule("", "critical", 5),
    Rule("", "neutral", 0),
)
PRESETS = {
    "default": Weights((Rule("Source error", "", 0), Rule("Source issue", "", 0), *_WMT21)),
    "wmt21": Weights(_WMT21),
    "core": Weights(
        (Rule("", "minor", 1), Rule("", "major", 5), Rule("", "critical", 25), Rule("", "neutral", 0))
    ),
}


def load_weights(stored: Any) -> Weights:
    """From a preset's name, or from rules as `Weights.to_json` gives them."""
    if isinstance(stored, str) and stored in PRESETS:
        return PRESETS[stored]
    if not isinstance(stored, list) or not 0 < len(stored) <= MAX_RULES:
        raise InputError(
            f"Weights are a preset ({', '.join(PRESETS)}) or a list of 1 to {MAX_RULES} rules.",
            field="weights",
        )
    weights = Weights(tuple(_load_rule(rule, number) for number, rule in enumerate(stored, 1)))
    if not weights.severities:
        raise InputError("The weights need a rule for each severity.", field="weights")
    return weights


def _load_rule(rule: Any, number: int) -> Rule:
    def refuse(reason: str) -> InputError:
        return InputError(f"Rule {number}: {reason}", field="weights")

    if not isinstance(rule, dict) or not set(rule) <= {"category", "severity", "weight"}:
        raise refuse("give a weight, with a category, a severity or both.")
    category, severity, weight = rule.get("category") or "", rule.get("severity") or "", rule.get("weight")
    if not all(isinstance(name, str) and name.isprintable() for name in (category, severity)):
        raise refuse("the category and the severity must be plain text.")
    if isinstance(weight, bool) or not isinstance(weight, int | float) or not 0 <= weight <= MAX_WEIGHT:
        raise refuse(f"the weight must be a number from 0 to {MAX_WEIGHT}.")
    if round(weight, 3) != weight:
        raise refuse("the weight can have three decimals at most.")
    return Rule(category.strip(), severity.strip().lower(), float(weight))


def marked(errors: Iterable[Error]) -> int:
    """The target characters under any error, one bit each, as `span_f1` compares them."""
    bits = 0
    for error in errors:
        if error["side"] == "target" and error["severity"].lower() not in NOT_ERRORS:
            bits |= (1 << error["end"]) - (1 << error["start"])
    return bits
