"""Background work, to be polled."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, UrlField
from annotations.models.jobs import Job
from annotations.web import access


class JobSerializer(serializers.ModelSerializer):
    url = UrlField("job")

    class Meta:
        model = Job
        fields = ["id", "url", "state", "progress", "error", "result"]
        read_only_fields = fields


class JobView(ManagerView):
    @extend_schema(summary="Poll background work", responses=JobSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return self.answer(JobSerializer, access.viewed(request, Job, pk))
