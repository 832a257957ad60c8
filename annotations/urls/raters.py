from django.urls import path

from annotations.api import raters as raters_api
from annotations.views import crowd, raters, staff

pages = [
    path("projects/<int:pk>/raters/", raters.project_raters, name="project-raters"),
    path("raters/<int:pk>/", raters.rater, name="rater"),
    path("campaigns/<int:pk>/raters/", staff.campaign_raters, name="campaign-raters"),
    path("campaigns/<int:pk>/raters/<int:rater_pk>/", staff.participant, name="participant"),
    path("campaigns/<int:pk>/words-and-hours/", staff.campaign_pay, name="campaign-pay"),
    path("rate/crowd/<str:key>/", crowd.crowd_entry, name="crowd-entry"),
]

api = [
    path("projects/<int:pk>/raters/", raters_api.ProjectRaters.as_view(), name="project-raters"),
    path("projects/<int:pk>/raters/bulk/", raters_api.RatersInBulk.as_view(), name="raters-in-bulk"),
    path("raters/<int:pk>/", raters_api.OneRater.as_view(), name="rater"),
    path("raters/<int:pk>/link/", raters_api.RaterLink.as_view(), name="rater-link"),
    path("raters/<int:pk>/anonymise/", raters_api.AnonymousRater.as_view(), name="rater-anonymise"),
]
