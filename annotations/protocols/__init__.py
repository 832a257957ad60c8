"""The ways to judge a translation."""

from annotations.models.campaigns import Reuse, Shows
from annotations.protocols import guidelines
from annotations.protocols.error_spans import ErrorSpans
from annotations.protocols.post_edit import PostEdit
from annotations.protocols.protocol import Protocol
from annotations.protocols.scale import Scale

_SQM_ANCHORS = [
    *["Almost no meaning survives", "", "Some meaning survives; hard to follow", ""],
    *["Most meaning survives; small grammar faults", "", "Faithful and grammatical"],
]
_BUILT_IN = [
    Protocol(
        name="post-edit",
        label="Post-editing",
        summary="Editors correct each translation with the fewest changes. The score is HTER.",
        guidelines=guidelines.POST_EDIT,
        questions=[PostEdit()],
        score_name="HTER",
        default_reuse=Reuse.TEXT,
        shows=Shows.values,
    ),
    Protocol(
        name="mqm",
        label="MQM",
        summary="Annotators mark errors with a category and a severity.",
        guidelines=guidelines.MQM,
        questions=[ErrorSpans()],
        score_name="MQM",
    ),
    Protocol(
        name="sqm",
        label="SQM",
        summary="Raters give each translation 0 to 6, with one key.",
        guidelines=guidelines.SQM,
        questions=[Scale(0, 6, _SQM_ANCHORS, in_steps=True)],
        score_name="SQM",
    ),
    Protocol(
        name="da",
        label="Direct assessment",
        summary="Raters give each translation 0 to 100.",
        guidelines=guidelines.DA,
        questions=[Scale(0, 100, ["None of the meaning", "All of the meaning"])],
        score_name="DA",
        shows=Shows.values,
    ),
    Protocol(
        name="esa",
        label="ESA",
        summary="Raters mark minor and major errors, then give 0 to 100.",
        guidelines=guidelines.ESA,
        questions=[
            Scale(0, 100, ["No meaning survives", "Some meaning", "Most meaning", "Perfect"]),
            ErrorSpans(severities=["minor", "major"]),
        ],
        score_name="ESA",
    ),
]
PROTOCOLS = {protocol.name: protocol for protocol in _BUILT_IN}
