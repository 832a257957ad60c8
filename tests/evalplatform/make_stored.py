"""`python -m tests.evalplatform.make_stored` stores a database and a backup of the present format version.

Run it when the version changes, and leave older folders alone: new code has to open what old code stored.
"""

import gzip
import json
import tempfile
from pathlib import Path

from django.db import connection

from benchmarks.scratch import scratch_django
from evalplatform.backups.layout import FORMAT
from tests.harness.installation import current_report

STORED = Path(__file__).parent / "stored"


def main():
    folder = STORED / f"format-{FORMAT}"
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_django() as installation, tempfile.TemporaryDirectory() as scratch:
        from tests.factories.world import make_world

        world = make_world()
        installation.run("backup", folder / "backup.zip")
        (folder / "backup.zip").chmod(0o644)
        copy = Path(scratch, "copy")
        connection.cursor().execute("VACUUM INTO %s", [str(copy)])
        (folder / "evalplatform.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes(), mtime=0))
        api = installation.start().api(installation.token(world.manager.username))
        scores = {
            campaign.pk: [system["score"] for system in current_report(api, campaign.pk)["systems"]]
            for campaign in (world.campaign, world.mqm)
        }
        expected = {"manager": world.manager.username, "scores": scores}
        (folder / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")


if __name__ == "__main__":
    main()
