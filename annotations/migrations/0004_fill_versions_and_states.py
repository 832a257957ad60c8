"""Format version 2, step 2 of 3: fill the new columns from what version 1 stored."""

import json
from hashlib import blake2b
from typing import Any

from django.db import migrations
from django.db.models import Case, F, Min, Q, Value, When
from django.db.models.functions import Concat, Substr

JOB_NAMES = {
    "annotations.workflow.files.uploads.read_upload": "read-upload",
    "annotations.reports.tallies.recount": "count-progress",
    "annotations.reports.references.score_outputs": "score-references",
    "annotations.reports.stability.study_weights": "study-weights",
    "annotations.workflow.background.studies.compute_study": "study-metrics",
}


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


def keys_with_version() -> dict[str, Case]:
    """The version takes the place of two of a key's characters, so that keys keep their length."""
    return {
        name: Case(
            When(**{name: ""}, then=Value("")),
            default=Concat(Value("1:"), Substr(name, 1, 22), Substr(name, 25)),
        )
        for name in ("text_key", "context_key")
    }


def make_versions(Output: Any, SystemVersion: Any) -> None:
    for row in list(
        Output.objects.values("system", "version_name").annotate(first=Min("pk")).order_by("first")
    ):
        version = SystemVersion.objects.create(system_id=row["system"], name=row["version_name"])
        Output.objects.filter(system=row["system"], version_name=version.name).update(version=version)


def fill_items(Item: Any) -> None:
    state = Case(
        When(judgement=None, task=None, then=Value("waiting")),
        When(reused=True, then=Value("reused")),
        When(skipped=True, review=None, then=Value("skipped")),
        When(judgement=None, then=Value("to_do")),
        When(returned=True, review=None, then=Value("returned")),
        default=Value("done"),
    )
    Item.objects.update(state=state, **keys_with_version())


def fill_judgements(Judgement: Any) -> None:
    Judgement.objects.update(total_seconds=F("seconds"), **keys_with_version())
    corrected: dict[int, tuple[int, float | None]] = {}
    rows = Judgement.objects.exclude(replaces=None).order_by("pk")
    for pk, seconds, earlier, earlier_seconds in rows.values_list(
        "pk", "seconds", "replaces", "replaces__seconds"
    ):
        original, before = corrected.get(earlier, (earlier, earlier_seconds))
        corrected[pk] = original, None if before is None else before + (seconds or 0)
    changed = [
        Judgement(pk=pk, original_id=original, total_seconds=total)
        for pk, (original, total) in corrected.items()
    ]
    Judgement.objects.bulk_update(changed, ["original", "total_seconds"], batch_size=200)


def fill_campaigns(Campaign: Any, Recheck: Any) -> None:
    """A campaign goes on reusing from where it has, and decides again what counts for reviewed and reused work."""
    for campaign in Campaign.objects.all():
        foreign = Q(reused=True) & ~Q(judgement__campaign=campaign)
        campaign.reuse_from = sorted(
            set(campaign.items.filter(foreign).values_list("judgement__campaign", flat=True))
        )
        campaign.guideline_keys = [digest(*campaign.guidelines.split())]
        campaign.save(update_fields=["reuse_from", "guideline_keys"])
        keys = (
            campaign.items.filter(foreign | Q(kind="review"))
            .order_by("segment")
            .values_list("text_key", flat=True)
        )
        Recheck.objects.bulk_create(
            (Recheck(campaign=campaign, text_key=key) for key in dict.fromkeys(keys)), 2000
        )


def name_jobs(Job: Any) -> None:
    for job in list(Job.objects.only("name", "arguments")):
        job.name = JOB_NAMES[job.name]
        job.digest = digest(job.name, json.dumps(job.arguments, sort_keys=True))
        job.save(update_fields=["name", "digest"])


def fill(apps: Any, editor: Any) -> None:
    model = apps.get_app_config("annotations").get_model
    make_versions(model("Output"), model("SystemVersion"))
    fill_items(model("Item"))
    fill_judgements(model("Judgement"))
    fill_campaigns(model("Campaign"), model("Recheck"))
    name_jobs(model("Job"))
    # A worker counts these again.
    model("Tally").objects.all().delete()
    # A restore runs all steps in one transaction, and PostgreSQL alters no table that has checks waiting.
    editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("annotations", "0003_add_versions_and_states")]
    operations = [migrations.RunPython(fill)]
