"""Everything about a campaign that a write can change, read at one moment.

Judgements and texts never change, so they are read afterwards, with no transaction open.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from django.db.models import F, QuerySet, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce, Length
from django.db.models.lookups import Exact

from annotations.db import one_moment
from annotations.models.campaigns import Campaign
from annotations.models.corpus import Output
from annotations.models.judgements import Kind


@dataclass(frozen=True)
class Snapshot:
    campaign: Campaign
    # In the order in which they were added.
    outputs: list[Output]
    # Live items of work, a row each: id, output, segment, translation, judgement, review, reused. 0 is none.
    items: np.ndarray
    # Finished translations from nothing: judgement, source words.
    scratch: np.ndarray
    # The sample, by id: id, document, whether that is a batch, and the source's words and characters.
    segments: np.ndarray
    taken_out: list[int]
    left_out: int
    # The group of each of the project's raters.
    groups: dict[int, str]


def read_snapshot(campaign_id: int) -> Snapshot | None:
    """None where the campaign has been deleted."""
    with one_moment():
        campaign = Campaign.objects.select_related("project", "scheme").filter(pk=campaign_id).first()
        if campaign is None:
            return None
        live = campaign.items.live()
        optional = [Coalesce(name, Value(0)) for name in ("judgement_id", "review_id")]
        return Snapshot(
            campaign=campaign,
            outputs=outputs_of(campaign),
            items=_matrix(
                live.filter(kind=Kind.WORK),
                "pk",
                "output",
                "segment",
                "translation",
                *optional,
                Exact(F("state"), "reused"),
            ),
            scratch=_matrix(
                live.filter(kind=Kind.SCRATCH, judgement__isnull=False), "judgement", "segment__words"
            ),
            segments=_matrix(
                campaign.sample.all(),
                "segment",
                "segment__document",
                "segment__document__is_batch",
                "segment__words",
                Length("segment__source"),
            ),
            taken_out=sorted(campaign.sample.exclude(taken_out="").values_list("segment", flat=True)),
            left_out=campaign.participants.filter(left_out=True).count(),
            groups=dict(campaign.project.raters.values_list("pk", "group")),
        )


def outputs_of(campaign: Campaign) -> list[Output]:
    entries = campaign.campaign_outputs.select_related(
        "output__version__system", "output__test_set"
    ).order_by("pk")
    return [entry.output for entry in entries]


def _matrix(rows: QuerySet, *columns: str | Combinable) -> np.ndarray:
    """Whole numbers in the order of the first column, streamed so that no list of tuples is held."""
    values = chain.from_iterable(rows.values_list(*columns).iterator(chunk_size=50_000))
    matrix = np.fromiter(values, np.int64).reshape(-1, len(columns))
    return matrix[np.argsort(matrix[:, 0])]
