"""One module a protocol: its body, its checks, its score."""

from annotations.protocols.base import Protocol
from annotations.protocols.da import DirectAssessment
from annotations.protocols.esa import ErrorSpanAnnotation
from annotations.protocols.mqm import Mqm
from annotations.protocols.post_edit import PostEdit
from annotations.protocols.sqm import Sqm

PROTOCOLS: dict[str, Protocol] = {
    protocol.name: protocol
    for protocol in (PostEdit(), Mqm(), Sqm(), DirectAssessment(), ErrorSpanAnnotation())
}
