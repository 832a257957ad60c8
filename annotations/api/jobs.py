"""Background work, to be polled."""

from rest_framework import serializers

from annotations.api.base import ManagerView, UrlField, viewed
from annotations.models.jobs import Job


class JobSerializer(serializers.ModelSerializer):
    url = UrlField("job")

    class Meta:
        model = Job
        fields = ["id", "url", "state", "progress", "error", "result"]
        read_only_fields = fields


class JobView(ManagerView):
    @viewed(Job, answer=JobSerializer)
    def get(self, job: Job) -> Job:
        """Poll background work."""
        return job
