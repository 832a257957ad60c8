from django.urls import path

from annotations.api import metrics as metrics_api
from annotations.views import metrics, studies

pages = [
    path("projects/<int:pk>/metrics/", metrics.metrics, name="project-metrics"),
    path("projects/<int:pk>/studies/new/", studies.new_study, name="new-study"),
    path("scores/<int:pk>/", metrics.score_set, name="score-set"),
    path("scores/<int:pk>/delete/", metrics.delete_score_set, name="score-set-delete"),
    path("studies/<int:pk>/", studies.study, name="study"),
    path("studies/<int:pk>/compute/", studies.compute_again, name="study-compute"),
    path("studies/<int:pk>/delete/", studies.delete_study, name="study-delete"),
]

api = [
    path("test-sets/<int:pk>/scores/", metrics_api.ScoreSets.as_view(), name="score-sets"),
    path("scores/<int:pk>/", metrics_api.OneScoreSet.as_view(), name="score-set"),
    path("projects/<int:pk>/score-sources/", metrics_api.ScoreSources.as_view(), name="score-sources"),
    path("projects/<int:pk>/studies/", metrics_api.Studies.as_view(), name="studies"),
    path("studies/<int:pk>/", metrics_api.OneStudy.as_view(), name="study"),
]
