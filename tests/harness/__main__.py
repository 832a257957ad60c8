"""`python -m tests.harness ARGUMENTS` runs pytest with them on a scratch PostgreSQL."""

import os
import subprocess
import sys

from tests.harness.services import Postgres

with Postgres(durable=False) as postgres:
    environment = os.environ | {"DATABASE_URL": postgres.url()}
    sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment))
