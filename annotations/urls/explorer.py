from django.urls import path

from annotations.api.explorer import CampaignSegments
from annotations.views import explorer

pages = [path("campaigns/<int:pk>/segments/", explorer.segments, name="campaign-segments")]

api = [path("campaigns/<int:pk>/segments/", CampaignSegments.as_view(), name="campaign-segments")]
