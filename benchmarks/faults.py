"""Faults under load, with real processes: `python -m benchmarks.faults [default] [team]`. Linux only.

It fails unless, after each, every acknowledged save is stored once and the report comes right unaided.
"""

import sys

from tests.harness import faults
from tests.harness.installation import scratch
from tests.harness.oversized import oversized_input
from tests.harness.services import small_disk
from tests.harness.traffic import make_study, traffic_for

EITHER_MODE = [
    (faults.server_killed, 40),
    (faults.server_killed_in_an_import, 4000),
    (faults.worker_killed_in_a_task, 4000),
    (oversized_input,),
]
TEAM_ONLY = [
    (faults.redis_stopped, 2000),
    (faults.redis_frozen, 2000),
    (faults.redis_emptied, 2000),
    (faults.postgres_restarted, 4),
]


def run(mode, chosen, disk=None):
    with scratch(team=mode == "team", under=disk) as installation:
        installation.start()
        traffic = traffic_for(installation, make_study(installation, segments=8000, raters=16))
        for fault, *size in chosen:
            before = len(traffic.saves)
            outcome = faults.suffer(installation, traffic, fault, *size)
            name = fault.__name__.replace("_", " ")
            print(f"{mode:<8}{name:<28}{len(traffic.saves) - before:>11,}  {outcome}", flush=True)


if __name__ == "__main__":
    print(f"{'mode':<8}{'fault':<28}{'saves kept':>11}")
    for mode in sys.argv[1:] or ["default", "team"]:
        run(mode, EITHER_MODE + TEAM_ONLY * (mode == "team"))
        with small_disk() as disk:
            if disk:
                run(mode, [(faults.disk_full, 100)], disk)
            else:
                print(f"{mode:<8}disk full: not run, as only root can mount a small disk")
    print("No acknowledged save was lost or stored twice, and every report came right.")
