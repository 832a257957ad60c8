"""What each kind of question adds to the results. A new kind is a module here and a line in `RESULTS`."""

from annotations.models.campaigns import Campaign
from annotations.protocols import PROTOCOLS
from annotations.protocols.error_spans import ErrorSpans
from annotations.protocols.post_edit import PostEdit
from annotations.protocols.protocol import Protocol
from annotations.protocols.question import Question
from annotations.protocols.scale import Scale
from annotations.results.questions.base import QuestionResults
from annotations.results.questions.error_spans.results import ErrorResults
from annotations.results.questions.post_edit.results import PostEditResults
from annotations.results.questions.scale import ScaleResults
from annotations.results.scores.measured import Measure
from annotations.selectors.profile import Profile

RESULTS: dict[type[Question], type[QuestionResults]] = {
    PostEdit: PostEditResults,
    ErrorSpans: ErrorResults,
    Scale: ScaleResults,
}


def results_of(protocol: Protocol) -> list[QuestionResults]:
    """For each of its questions. The first gives the score."""
    return [RESULTS[type(one)](one, scored=one is protocol.scored) for one in protocol.questions]


def measures_of(campaign: Campaign) -> list[Measure]:
    profile = Profile.of(campaign)
    return [one.measure(profile, scored=one.scored) for one in results_of(PROTOCOLS[campaign.protocol])]
