"""The MQM schemes that every project starts with."""

from dataclasses import asdict
from typing import Any

from annotations.models.schemes import Category
from annotations.protocols.guidelines import MQM

MQM_2021 = [
    Category("Accuracy/Mistranslation", "m", "Does not say what the source says."),
    Category("Accuracy/Addition", "a", "Says something that the source does not."),
    Category("Accuracy/Omission", "o", "Part of the source is missing.", side="source"),
    Category("Accuracy/Untranslated text", "u", "Left in the source language."),
    Category("Terminology/Inappropriate for context", "t", "Not the term that this field uses."),
    Category("Terminology/Inconsistent use", "c", "One thing is given different terms."),
    Category("Fluency/Grammar", "g", "Wrong form, agreement or word order."),
    Category("Fluency/Punctuation", "p", "A wrong, missing or needless mark."),
    Category("Fluency/Spelling", "s", "Wrong spelling or capitals."),
    Category("Fluency/Register", "r", "Too formal or too familiar, as in pronouns."),
    Category("Fluency/Inconsistency", "i", "Disagrees with another place, other than in a term."),
    Category("Fluency/Character encoding", "e", "Garbled characters."),
    Category("Locale convention/Address format", "l", "An address is not written the local way."),
    Category("Locale convention/Currency format", "y", "An amount is not written the local way."),
    Category("Locale convention/Date format", "d", "A date is not written the local way."),
    Category("Locale convention/Name format", "f", "A name is not written the local way."),
    Category("Locale convention/Telephone format", "h", "A phone number is not written the local way."),
    Category("Locale convention/Time format", "k", "A time is not written the local way."),
    Category("Style/Awkward", "w", "Correct, but clumsy or unnatural."),
    Category("Other", "x", "An error that fits no category."),
    Category("Source error", "q", "The source itself is wrong.", side="source", severity="neutral"),
    Category("Non-translation", "n", "Too garbled to tell errors apart.", severity="major", whole=True),
]

MQM_CORE = [
    Category("Accuracy/Mistranslation", "m", "Does not say what the source says."),
    Category("Accuracy/Overtranslation", "v", "More specific than the source."),
    Category("Accuracy/Undertranslation", "b", "Less specific than the source."),
    Category("Accuracy/Addition", "a", "Says something that the source does not."),
    Category("Accuracy/Omission", "o", "Part of the source is missing.", side="source"),
    Category("Accuracy/Do not translate", "n", "Translated, though it had to stay as it was."),
    Category("Accuracy/Untranslated", "u", "Left in the source language."),
    Category("Terminology/Wrong term", "t", "Not the term that this field uses."),
    Category("Terminology/Inconsistent use of terminology", "c", "One thing is given different terms."),
    Category("Terminology/Inconsistent with terminology resource", "j", "Differs from the glossary."),
    Category("Linguistic conventions/Grammar", "g", "Wrong form, agreement or word order."),
    Category("Linguistic conventions/Punctuation", "p", "A wrong, missing or needless mark."),
    Category("Linguistic conventions/Spelling", "s", "Wrong spelling or capitals."),
    Category("Linguistic conventions/Unintelligible", "q", "Cannot be understood."),
    Category("Linguistic conventions/Character encoding", "e", "Garbled characters."),
    Category("Linguistic conventions/Textual conventions", "x", "Breaks the rules of this kind of text."),
    Category("Style/Awkward style", "w", "Correct, but clumsy."),
    Category("Style/Unidiomatic style", "i", "Correct, but not how people say it."),
    Category("Style/Language register", "r", "Too formal or too familiar."),
    Category("Style/Inconsistent style", "z", "The style changes within the text."),
    Category("Style/Organization style", "1", "Breaks the client's style guide."),
    Category("Style/Third-party style", "2", "Breaks another style guide that applies."),
    Category("Style/Inconsistent with external reference", "", "Differs from a text that it must follow."),
    Category("Locale conventions/Number format", "f", "A number is not written the local way."),
    Category("Locale conventions/Currency format", "y", "An amount is not written the local way."),
    Category("Locale conventions/Measurement format", "3", "A measure is not written the local way."),
    Category("Locale conventions/Time format", "k", "A time is not written the local way."),
    Category("Locale conventions/Date format", "d", "A date is not written the local way."),
    Category("Locale conventions/Address format", "l", "An address is not written the local way."),
    Category("Locale conventions/Telephone format", "h", "A phone number is not written the local way."),
    Category("Locale conventions/Shortcut key", "", "A shortcut does not suit the local product."),
    Category("Audience appropriateness/Culture-specific reference", "4", "Readers will not know it."),
    Category("Audience appropriateness/Offensive", "5", "Would offend its readers."),
    Category("Design and markup/Layout", "6", "Paragraphs, lists or headings are set wrongly."),
    Category("Design and markup/Markup tag", "8", "A tag is wrong, missing or misplaced."),
    Category("Design and markup/Truncation or text expansion", "9", "Too long or too short for its place."),
    Category("Design and markup/Missing text", "0", "Text is lost in the layout."),
    Category("Design and markup/Link or cross-reference", "", "Points to the wrong place."),
]

# The fields of a `Scheme`.
PRESETS: dict[str, dict[str, Any]] = {
    "mqm2021": {
        "name": "MQM 2021",
        "categories": [asdict(category) for category in MQM_2021],
        "severities": ["minor", "major", "neutral"],
        "max_errors": 5,
        "weights": "default",
        "guidelines": f"{MQM}\n\nMark at most five errors in a segment, the most severe ones; source "
        "errors do not count toward that. Where a translation is too garbled to tell its errors apart, "
        "mark Non-translation and nothing else.",
    },
    "core": {
        "name": "MQM Core",
        "categories": [asdict(category) for category in MQM_CORE],
        "severities": ["minor", "major", "critical", "neutral"],
        "max_errors": None,
        "weights": "core",
        "guidelines": f"{MQM}\n\nAn error is critical where it makes the text unfit for use, or could "
        "do harm to someone's health, money or good name.",
    },
}
