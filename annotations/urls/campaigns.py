from django.urls import path

from annotations.api import campaigns as campaigns_api
from annotations.api import curation as curation_api
from annotations.api import projects as projects_api
from annotations.api.versions import SystemHistory
from annotations.views import campaign_settings, curation, new_campaign, outputs, projects, systems

pages = [
    path("", projects.home, name="home"),
    path("projects/<int:pk>/", projects.project, name="project"),
    path("projects/<int:pk>/campaigns/new/", new_campaign.new_campaign, name="new-campaign"),
    path("systems/<int:pk>/", systems.system, name="system"),
    path("campaigns/<int:pk>/outputs/", outputs.outputs, name="campaign-outputs"),
    path("campaigns/<int:pk>/take-up/", outputs.take_up, name="campaign-take-up"),
    path("campaigns/<int:pk>/settings/", campaign_settings.settings, name="campaign-settings"),
    path("campaigns/<int:pk>/sample/", curation.sample, name="campaign-sample"),
    path("campaigns/<int:pk>/take-out/", curation.take_out, name="campaign-take-out"),
    path("campaigns/<int:pk>/put-back/", curation.put_back, name="campaign-put-back"),
    path("campaigns/<int:pk>/send-back/", curation.send_back, name="campaign-send-back"),
    path("campaigns/<int:pk>/reviews/", curation.campaign_reviews, name="campaign-reviews"),
]

api = [
    path("projects/", projects_api.Projects.as_view(), name="projects"),
    path("projects/<int:pk>/", projects_api.OneProject.as_view(), name="project"),
    path("projects/<int:pk>/campaigns/", campaigns_api.Campaigns.as_view(), name="campaigns"),
    path("systems/<int:pk>/history/", SystemHistory.as_view(), name="system-history"),
    path("campaigns/<int:pk>/", campaigns_api.OneCampaign.as_view(), name="campaign"),
    path("campaigns/<int:pk>/outputs/", campaigns_api.CampaignOutputs.as_view(), name="campaign-outputs"),
    path(
        "campaigns/<int:pk>/outputs/<int:output>/",
        campaigns_api.OneCampaignOutput.as_view(),
        name="campaign-output",
    ),
    path("campaigns/<int:pk>/sample/", curation_api.StoredSample.as_view(), name="campaign-sample"),
    path("campaigns/<int:pk>/take-out/", curation_api.TakeOut.as_view(), name="campaign-take-out"),
    path("campaigns/<int:pk>/put-back/", curation_api.PutBack.as_view(), name="campaign-put-back"),
    path("campaigns/<int:pk>/send-back/", curation_api.SendBack.as_view(), name="campaign-send-back"),
    path("campaigns/<int:pk>/take-up/", curation_api.TakeUp.as_view(), name="campaign-take-up"),
    path("campaigns/<int:pk>/reviews/", curation_api.Reviews.as_view(), name="campaign-reviews"),
]
