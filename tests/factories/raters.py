from annotations.workflow.quality_control import known_answers

WORDS_EACH = 7


def teach(campaign, kind, *answers, source="A source of its own"):
    """One known answer for each body."""
    first = campaign.known_answers.count()
    examples = [
        known_answers.example(
            campaign, kind=kind, source=source, translation=f"Eigener Text {n}", answer=answer
        )
        for n, answer in enumerate(answers, first)
    ]
    return known_answers.add_known_answers(campaign, examples, by=None)


def raters_of(campaign):
    return [place.rater for place in campaign.participants.order_by("pk")]


def items_of(campaign, rater, kind="work"):
    return list(campaign.items.own(rater).filter(kind=kind).order_by("pk"))
