"""What a manager fills in on a page or sends to the API, for the workflow's verbs that take no record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from annotations.models.people import Rater
from annotations.models.work import Item
from annotations.workflow.people.raters import MOST_AT_ONCE

Name = Annotated[str, Meta(min_length=1)]
Share = Annotated[float, Meta(ge=0.01, le=1)]
GROUP_HELP = "Such as professional or crowd. Reports filter on it, and work is reused only within it."


@dataclass
class NewRaters:
    names: Annotated[Sequence[Name], Meta(max_length=MOST_AT_ONCE)] = ()
    count: Annotated[
        int, Meta(ge=0, le=MOST_AT_ONCE, description="Further raters, named Rater 1, Rater 2 and so on.")
    ] = 0
    group: Annotated[str, Meta(max_length=100, description=GROUP_HELP)] = ""


@dataclass
class Move:
    # The Django plugin of mypy takes what is annotated to a model for a type.
    target: Annotated[Rater, Meta(description="The rater who gets the work.")]  # type: ignore[valid-type]
    share: Annotated[Share, Meta(description="Of the unfinished documents.")] = 1


@dataclass
class ReviewRequest:
    reviewers: Annotated[Sequence[Rater], Meta(min_length=1, description="Nobody is given their own work.")]
    items: Annotated[
        Sequence[Item] | None,
        Meta(description="By default every finished item.", extra={"allow_null": False}),
    ] = None
    raters: Annotated[Sequence[Rater], Meta(description="Only the work of these raters.")] = ()
    share: Annotated[Share, Meta(description="Of their documents.")] = 1
