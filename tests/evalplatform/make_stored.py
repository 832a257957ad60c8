"""`python -m tests.evalplatform.make_stored` stores two databases and a backup of the present format version.

Run it when the version changes, and leave older folders alone: new code has to open what old code stored.
"""

import gzip
import json
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

from django.db import connection

from benchmarks.scratch import scratch_django
from evalplatform.backups.layout import FORMAT
from tests.harness.installation import current_report, scratch
from tests.harness.services import postgres_programs

STORED = Path(__file__).parent / "stored"


def main():
    folder = STORED / f"format-{FORMAT}"
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_django() as installation, tempfile.TemporaryDirectory() as temporary:
        expected = _fill()
        installation.run("backup", folder / "backup.zip")
        (folder / "backup.zip").chmod(0o644)
        copy = Path(temporary, "copy")
        connection.cursor().execute("VACUUM INTO %s", [str(copy)])
        (folder / "evalplatform.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes(), mtime=0))
        (folder / "postgresql.sql.gz").write_bytes(gzip.compress(_dump(folder / "backup.zip"), mtime=0))
        api = installation.start().api(installation.token(expected["manager"]))
        expected["scores"] = {
            pk: [system["score"] for system in current_report(api, pk)["systems"]]
            for pk in expected["scores"]
        }
        expected["closed_report"] = current_report(api, expected["closed"])
        (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


def _fill():
    """A project with something of every kind, a closed campaign, and every kind of job unfinished."""
    from annotations.models.jobs import Job
    from annotations.progress import tallies
    from annotations.results.compute.stability import request_stability
    from annotations.workflow.campaigns import set_state
    from annotations.workflow.uploads import receiving
    from scoring.ter import engine
    from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
    from tests.factories.imports import upload_files
    from tests.factories.world import RATINGS, make_world
    from tests.harness.background import run_background

    engine.warm_up()
    world = make_world()
    project, outputs = (
        world.project,
        list(world.test_set.outputs.exclude(pk=world.reference.pk).order_by("pk")),
    )
    raters = make_raters(project, group="experts") + make_raters(project, group="crowd")
    closed = make_campaign(outputs, raters=raters, name="Closed", raters_per_item=2)
    judge_all(closed, lambda item: {"post_edit": item.translation.text + " gut" * (item.pk % 3)})
    judge(closed.items.earliest("pk"), seconds=2, post_edit="Ganz anders")
    set_state(closed, "closed", by=None)
    reusing = make_campaign(outputs[:1], raters=raters, name="Reusing")
    unfinished = make_campaign(outputs[:1], "da", raters[:1], name="Unfinished")
    run_background()
    request_stability(world.mqm, by=None)
    with patch.object(tallies, "COUNTED_AT_ONCE", 0):
        tallies.tally_of(world.mqm)
    with patch.object(receiving, "AT_ONCE_BYTES", 0), patch("tests.factories.imports.run_job"):
        upload = upload_files(project, ("late.tsv", RATINGS.replace("house", "garden")))
    Job.objects.update(state="working")
    return {
        "manager": world.manager.username,
        "project": project.pk,
        "outputs": [output.pk for output in outputs],
        "rater": {"id": raters[0].pk, "token": raters[0].token},
        "closed": closed.pk,
        "unfinished": unfinished.pk,
        "upload": upload.pk,
        "jobs": list(Job.objects.values_list("pk", flat=True)),
        "scores": [campaign.pk for campaign in (world.campaign, world.mqm, reusing)],
    }


def _dump(backup):
    """The same on PostgreSQL, as plain statements."""
    with scratch(team=True) as team:
        team.run("restore", backup)
        command = [postgres_programs() / "pg_dump", "--inserts", "--no-owner", team.settings["DATABASE_URL"]]
        lines = subprocess.run(command, check=True, capture_output=True).stdout.splitlines(keepends=True)
    return b"".join(line for line in lines if not line.startswith((b"\\restrict", b"\\unrestrict")))


if __name__ == "__main__":
    main()
