"""Change a system's kind, and delete test sets and outputs that no campaign uses."""

from django.db import transaction
from django.db.models import ProtectedError, Q, QuerySet

from annotations.errors import Conflict
from annotations.models.campaigns import Campaign
from annotations.models.corpus import Output, System, SystemKind, SystemVersion, TestSet
from annotations.models.uploads import Upload
from annotations.workflow.revisions import mark_reports_stale


@transaction.atomic
def set_kind(system: System, kind: str) -> None:
    if kind != system.kind:
        system.kind = kind
        system.save(update_fields=["kind"])
        mark_reports_stale(
            Campaign.objects.filter(campaign_outputs__output__test_set__outputs__version__system=system)
        )


@transaction.atomic
def delete_output(output: Output) -> None:
    _delete(output, Output.objects.filter(pk=output.pk))
    if output.system.kind == SystemKind.HUMAN:
        mark_reports_stale(Campaign.objects.filter(campaign_outputs__output__test_set=output.test_set_id))


@transaction.atomic
def delete_test_set(test_set: TestSet) -> None:
    _delete(test_set, test_set.outputs.all())


def _delete(what: Output | TestSet, outputs: QuerySet[Output]) -> None:
    """With it go the versions, the systems and the uploaded files that nothing else needs."""
    using = Campaign.objects.filter(
        Q(campaign_outputs__output__in=outputs) | Q(references__in=outputs)
    ).first()
    refusal = Conflict("in_use", f"{what} is used by {using or 'a campaign'}, so it cannot be deleted.")
    if using:
        raise refusal
    versions = dict(outputs.values_list("version", "version__system"))
    uploads = {pk for pk in (what.upload_id, *outputs.values_list("upload", flat=True)) if pk}
    try:
        what.delete()
    except ProtectedError:
        raise refusal from None
    SystemVersion.objects.filter(pk__in=versions, outputs=None).delete()
    System.objects.filter(pk__in=versions.values(), versions=None).delete()
    for model in (TestSet, Output):
        uploads -= set(model.objects.filter(upload__in=uploads).values_list("upload", flat=True))
    Upload.objects.filter(pk__in=uploads).delete()
