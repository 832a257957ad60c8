from django.urls import path

from annotations.api.explorer import Segments
from annotations.views import explorer

pages = [path("campaigns/<int:pk>/segments/", explorer.segments, name="campaign-segments")]

api = [path("campaigns/<int:pk>/segments/", Segments.as_view(), name="campaign-segments")]
