from django.urls import include, path

from annotations.urls import api, pages

urlpatterns = [path("api/v1/", include(api)), *pages.urlpatterns]
