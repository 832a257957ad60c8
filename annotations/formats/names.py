"""What the name of a system, a file or a column suggests."""

import re

_REFERENCE = re.compile(r"(?i:reference|ref|human)(?:[-_. ].*|[A-Z0-9]{1,2}|[a-dp])?")


def is_reference(system: str) -> bool:
    """`ref`, `refA`, `ref-B`, `Human-B.0`; not `Reformer` or `GPT4_with_refA`."""
    return bool(_REFERENCE.fullmatch(system))
