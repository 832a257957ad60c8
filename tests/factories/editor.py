"""Texts for a small document, and what its rater stored."""

from annotations.workflow.quality_control.known_answers import add_known_answers, example

SOURCES = ["The house is small.", "The dog sleeps in the garden.", "We go home."]


TRANSLATIONS = ["Das Haus ist gross.", "Der Hund schläft im Garten.", "Wir gehen heim."]


def bodies(campaign):
    """What is stored for each item, in the order of the test set."""
    items = campaign.items.order_by("segment__position", "pk").select_related("judgement")
    return [item.judgement and item.judgement.body for item in items]


def spans(body):
    return [(error["side"], error["start"], error["end"]) for error in body["errors"]]


def labels(body):
    return [(error["category"], error["severity"]) for error in body["errors"]]


def teach(campaign, kind, answer, source="Good morning.", translation="Gute Nacht.", **more):
    """Add a known answer for practice, the test or a check."""
    known = example(campaign, kind=kind, source=source, translation=translation, answer=answer, **more)
    add_known_answers(campaign, [known], by=None)
