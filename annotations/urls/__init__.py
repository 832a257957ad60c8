"""Each area lists its `pages` and its `api` routes; the latter stand under /api/v1/."""

from django.urls import include, path

from annotations.urls import accounts, campaigns, editor, explorer, files, metrics, raters, reference, results

AREAS = [accounts, campaigns, raters, editor, files, results, explorer, metrics, reference]

urlpatterns = [
    path("api/v1/", include(([route for area in AREAS for route in area.api], "api"))),
    *(route for area in AREAS for route in area.pages),
]
