"""A project's MQM schemes: the presets, and managers' own copies of them."""

from annotations.models.people import Project
from annotations.models.schemes import Scheme
from annotations.protocols.presets import PRESETS


def preset_scheme(project: Project, preset: str = "mqm2021") -> Scheme:
    return Scheme.objects.get_or_create(project=project, preset=preset, defaults=PRESETS[preset])[0]


def project_schemes(project: Project) -> list[Scheme]:
    """All that a campaign can choose from: the presets, then the project's own."""
    return [preset_scheme(project, preset) for preset in PRESETS] + list(
        project.schemes.filter(preset="").order_by("pk")
    )
