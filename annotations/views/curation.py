"""The pages and buttons for a campaign's sample, its reused items and its reviews."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from annotations.models.campaigns import Campaign
from annotations.models.corpus import Segment
from annotations.models.work import Item
from annotations.progress import workload
from annotations.views.forms import errors_as_messages, errors_on, go_back
from annotations.web import access
from annotations.web.inputs import ReviewRequest
from annotations.web.record_forms import PercentField, RecordForm
from annotations.workflow import curation, reviews
from annotations.workflow.people.raters import invited

SHOWN = 50


def _ids(data: QueryDict, name: str) -> list[int]:
    return [int(value) for value in data.getlist(name) if value.isdecimal() and len(value) < 19]


def _segments(data: QueryDict) -> QuerySet[Segment]:
    """The workflow keeps to those in the campaign's own sample."""
    return Segment.objects.filter(Q(pk__in=_ids(data, "segment")) | Q(document__in=_ids(data, "document")))


def sample(request: Any, pk: int) -> HttpResponse:
    campaign = access.managed(request, Campaign, pk)
    out = campaign.sample.exclude(taken_out="")
    context = {
        "campaign": campaign,
        "totals": campaign.sample.aggregate(
            segments=Count("pk"), words=Sum("segment__words"), out=Count("pk", filter=~Q(taken_out=""))
        ),
        "taken_out": out.select_related("segment__document").order_by("segment")[:SHOWN],
        "page": Paginator(workload.sampled_documents(campaign), SHOWN).get_page(request.GET.get("page")),
    }
    return render(request, "campaigns/sample.html", context)


@require_POST
def take_out(request: Any, pk: int) -> HttpResponse:
    campaign = access.managed(request, Campaign, pk)
    with errors_as_messages(request):
        reason = request.POST.get("reason", "").replace("\0", "").strip()[:300]
        count = curation.take_out(campaign, _segments(request.POST), reason, by=request.user)
        messages.success(
            request, f"Took {count:,} segment{pluralize(count)} out. You can undo that in Settings, Sample."
        )
    return go_back(request, "campaign-sample", pk)


@require_POST
def put_back(request: Any, pk: int) -> HttpResponse:
    campaign = access.managed(request, Campaign, pk)
    with errors_as_messages(request):
        count = curation.put_back(campaign, _segments(request.POST), by=request.user)
        messages.success(request, f"Put {count:,} segment{pluralize(count)} back.")
    return go_back(request, "campaign-sample", pk)


@require_POST
def send_back(request: Any, pk: int) -> HttpResponse:
    campaign = access.managed(request, Campaign, pk)
    with errors_as_messages(request):
        items = campaign.items.filter(pk__in=_ids(request.POST, "items"))
        count = curation.send_back(campaign, items, by=request.user)
        messages.success(request, f"Sent {count:,} item{pluralize(count)} back for fresh work.")
    return go_back(request, "campaign-outputs", pk)


class ReviewForm(RecordForm):
    record = ReviewRequest
    only = "reviewers share"
    on_the_page = {"share": {"form_class": PercentField, "label": "Share of documents (%)", "help_text": ""}}
    author: Any = forms.ModelChoiceField(None, required=False, empty_label="Everybody", label="The work of")
    field_order = ["reviewers", "author"]

    def __init__(self, campaign: Campaign, data: Any, *, narrowed: bool) -> None:
        super().__init__(data)
        raters = campaign.project.raters.order_by("name")
        self.candidates = invited(campaign.project)
        self.choose_among(reviewers=self.candidates, author=raters.filter(participations__campaign=campaign))
        if narrowed:
            del self.fields["author"], self.fields["share"]


def _named_items(campaign: Campaign, query: QueryDict) -> QuerySet[Item] | None:
    """The items that a link from the explorer or the agreement page names."""
    named = {"pk": _ids(query, "items"), "segment": _ids(query, "segment"), "output": _ids(query, "output")}
    conditions = {f"{name}__in": ids for name, ids in named.items() if ids}
    return campaign.items.scored().filter(**conditions) if conditions else None


def campaign_reviews(request: Any, pk: int) -> HttpResponse:
    campaign = access.managed(request, Campaign, pk)
    named = _named_items(campaign, request.GET)
    form = ReviewForm(
        campaign, request.POST if request.method == "POST" else None, narrowed=named is not None
    )
    if form.is_valid():
        data = form.cleaned_data
        with errors_on(form):
            count = reviews.start_review(
                campaign,
                campaign.items.all() if named is None else named,
                data["reviewers"],
                authors=[data["author"]] if data.get("author") else [],
                share=data.get("share", 1),
                by=request.user,
            )
            messages.success(
                request, f"Asked for {count:,} review{pluralize(count)}, at the reviewers' usual links."
            )
            return redirect("campaign-reviews", pk)
    context = {
        "campaign": campaign,
        "form": form,
        "named": None if named is None else named.count(),
        "reviewers": workload.reviewers(campaign),
    }
    return render(request, "campaigns/reviews.html", context)
