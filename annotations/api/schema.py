"""The OpenAPI description, with what holds for every call: who may make it, and how it fails."""

from typing import Any

from drf_spectacular.openapi import AutoSchema

REFUSALS = {
    "400": "The request is invalid, and nothing was stored.",
    "401": "The token is missing, unknown or expired.",
    "403": "This token or role may not make this call.",
    "404": "There is no such object, or none that the caller may see.",
    "409": "The present state does not allow it, as with a stale save.",
    "413": "The body is too large.",
    "415": "The body is not of a type listed here.",
    "503": "The database is unavailable. Send the request again.",
}


class Schema(AutoSchema):
    """Settings name this class, so it must not import the views' base, which reads the settings."""

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        from annotations.api.errors import ErrorSerializer

        operation = super().get_operation(*args, **kwargs)
        if operation is None:
            return None
        error = {"application/json": {"schema": self.resolve_serializer(ErrorSerializer, "response").ref}}
        for status, meaning in REFUSALS.items():
            if status not in ("413", "415") or "requestBody" in operation:
                operation["responses"].setdefault(status, {"description": meaning, "content": error})
        self._add_summary(operation)
        return operation

    def _add_summary(self, operation: dict[str, Any]) -> None:
        """The first paragraph of a view's docstring is its summary."""
        description = operation.pop("description", "")
        if "summary" not in operation:
            summary, _, description = description.partition("\n\n")
            operation["summary"] = " ".join(summary.split()).removesuffix(".")
        if self.method in getattr(self.view, "upload_methods", ()):
            description += "\n\nAn upload token may make this call."
        if description:
            operation["description"] = description.strip()

    def get_description(self) -> str:
        """A method without a docstring would otherwise get that of a base class."""
        return super().get_description() if getattr(self.view, self.method.lower()).__doc__ else ""

    def get_tags(self) -> list[str]:
        """Calls are grouped by the module of their view."""
        from annotations.api.base import RaterView

        if isinstance(self.view, RaterView):
            return ["With a rater's token"]
        return [type(self.view).__module__.rpartition(".")[2].replace("_", " ").capitalize()]
