from django.urls import URLPattern, path

from annotations import masks  # noqa: F401 (registers the `masked` converter)
from annotations.api import rating, schemes
from annotations.views import rating as rating_pages
from annotations.views import schemes as scheme_pages

pages: list[URLPattern] = [
    path("rate/link/<str:token>/", rating_pages.link, name="rater-link"),
    path("rate/<int:rater_id>/", rating_pages.home, name="rater-home"),
    path("rate/<int:rater_id>/campaigns/<int:pk>/take/", rating_pages.take, name="rater-take"),
    path("rate/<int:rater_id>/tasks/<masked:pk>/", rating_pages.editor, name="rater-task"),
    path("projects/<int:pk>/schemes/", scheme_pages.scheme_list, name="project-schemes"),
    path("schemes/<int:pk>/", scheme_pages.scheme_page, name="scheme"),
    path("schemes/<int:pk>/copy/", scheme_pages.copy, name="scheme-copy"),
    path("schemes/<int:pk>/delete/", scheme_pages.delete, name="scheme-delete"),
]

api: list[URLPattern] = [
    path("items/<masked:pk>/judgement/", rating.ItemJudgement.as_view(), name="item-judgement"),
    path("items/<masked:pk>/draft/", rating.ItemDraft.as_view(), name="item-draft"),
    path("items/<masked:pk>/notes/", rating.ItemNotes.as_view(), name="item-notes"),
    path("items/<masked:pk>/edits/", rating.ItemEdits.as_view(), name="item-edits"),
    path("work/", rating.AllWork.as_view(), name="work"),
    path("campaigns/<int:pk>/work/", rating.CampaignWork.as_view(), name="campaign-work"),
    path("campaigns/<int:pk>/items/", rating.Items.as_view(), name="campaign-items"),
    path("campaigns/<int:pk>/tasks/", rating.NextTask.as_view(), name="campaign-tasks"),
    path("tasks/<masked:pk>/", rating.OneTask.as_view(), name="task"),
    path("projects/<int:pk>/schemes/", schemes.Schemes.as_view(), name="schemes"),
    path("schemes/<int:pk>/", schemes.OneScheme.as_view(), name="scheme"),
]
