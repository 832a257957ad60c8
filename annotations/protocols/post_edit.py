"""Post-editing, after Mayor et al.: the fewest changes that make a translation right."""

from collections.abc import Mapping
from typing import Any

from annotations.models.schemes import Scheme
from annotations.protocols.base import Body, Protocol, clean_text
from scoring.errors import InputError
from scoring.text import TAG

# A post-edit may have this many characters, or three times those of its longer text.
MAX_POST_EDIT = 10_000

GUIDELINES = """\
Change each translation as little as you can, until:

- it means the same as the source (or the reference, if you see only that), with nothing added or left out;
- a reader can understand it;
- it is grammatical.

Every word that you insert, delete, replace or move is counted, and the count is the translation's score. \
So keep a wording that is correct, even where you would have chosen another, and do not polish the style.

If a translation needs no change, confirm it as it is."""


class PostEdit(Protocol):
    name = "post-edit"
    label = "Post-editing"
    summary = "Editors correct each translation with the fewest changes. The score is HTER."
    guidelines = GUIDELINES
    measure = "edits"
    score_name = "HTER"
    unit = "edits per 100 tokens"
    default_reuse = "text"
    shows = ("source", "reference", "both")

    def clean(self, data: Mapping[str, Any], *, source: str, translation: str, scheme: Scheme | None) -> Body:
        limit = max(MAX_POST_EDIT, 3 * len(source), 3 * len(translation))
        text = clean_text(data.get("post_edit"), "The post-edit", field="post_edit", limit=limit)
        if any(tag not in source and tag not in translation for tag in TAG.findall(text)):
            raise InputError(
                "The post-edit holds a tag that is in neither the source nor the translation. Remove it.",
                field="post_edit",
            )
        return {"post_edit": text}
