from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "annotations"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        # Connects its receivers to `workflow.signals`.
        import annotations.workflow.vetting.quality  # noqa: F401
