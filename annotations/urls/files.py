from django.urls import path

from annotations.api import corpus as corpus_api
from annotations.api import exports as exports_api
from annotations.api import uploads as uploads_api
from annotations.views import exports, files, uploads

pages = [
    path("projects/<int:pk>/files/", files.project_files, name="project-files"),
    path("projects/<int:pk>/upload/", uploads.drop, name="project-upload"),
    path("uploads/<int:pk>/", uploads.preview, name="upload"),
    path("test-sets/<int:pk>/", files.one_test_set, name="test-set"),
    path("test-sets/<int:pk>/delete/", files.delete_test_set, name="test-set-delete"),
    path("outputs/<int:pk>/change/", files.change_output, name="output-change"),
    path("campaigns/<int:pk>/export/", exports.exports, name="campaign-export"),
]

api = [
    path("projects/<int:pk>/test-sets/", corpus_api.TestSets.as_view(), name="test-sets"),
    path("test-sets/<int:pk>/", corpus_api.OneTestSet.as_view(), name="test-set"),
    path("test-sets/<int:pk>/segments/", corpus_api.TestSetSegments.as_view(), name="test-set-segments"),
    path("test-sets/<int:pk>/outputs/", corpus_api.Outputs.as_view(), name="test-set-outputs"),
    path("outputs/<int:pk>/", corpus_api.OneOutput.as_view(), name="output"),
    path("outputs/<int:pk>/translations/", corpus_api.Lines.as_view(), name="output-translations"),
    path("projects/<int:pk>/imports/", uploads_api.Imports.as_view(), name="imports"),
    path("projects/<int:pk>/uploads/", uploads_api.Uploads.as_view(), name="uploads"),
    path("uploads/<int:pk>/", uploads_api.OneUpload.as_view(), name="upload"),
    path("campaigns/<int:pk>/export/", exports_api.Exports.as_view(), name="campaign-export"),
    path(
        "campaigns/<int:pk>/export/<str:name>", exports_api.ExportFile.as_view(), name="campaign-export-file"
    ),
]
