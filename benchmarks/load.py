"""Saves under load, while reports refresh: `python -m benchmarks.load [default] [team]`.

Server CPU is that of every process on the server's side: web, workers, PostgreSQL and Redis.
"""

import sys
import time
from statistics import quantiles

from tests.harness.installation import current_report, scratch
from tests.harness.traffic import make_study, traffic_for

SECONDS = 20
# Name, raters, and the mean seconds between one rater's saves. Ten is brisk for a person.
RUNS = [("16 clients", 16, 0), ("200 raters", 200, 10)]
HEADER = "mode     run           saves/s  CPU ms/save  median ms  99% ms  refreshes  current after s"


def measure(installation, traffic):
    turns = f"SELECT turn FROM annotations_refresh WHERE campaign_id = {traffic.study.campaign}"

    def counters():
        return (
            len(traffic.saves),
            installation.cpu_seconds(),
            installation.query(turns)[0][0],
            time.monotonic(),
        )

    current_report(traffic.study.api, traffic.study.campaign)
    with traffic.flowing():
        time.sleep(2)
        start = counters()
        time.sleep(SECONDS)
        saves, cpu, refreshes, seconds = (end - begin for begin, end in zip(start, counters(), strict=True))
    stopped = time.monotonic()
    current_report(traffic.study.api, traffic.study.campaign)
    lag = time.monotonic() - stopped
    traffic.verify(installation)
    assert not traffic.refusals, traffic.refusals
    ms = quantiles([1000 * save.seconds for save in traffic.saves[start[0] :]], n=100, method="inclusive")
    cost = f"{saves / seconds:>9.0f}{1000 * cpu / saves:>13.1f}"
    return f"{cost}{ms[49]:>11.0f}{ms[98]:>8.0f}{refreshes:>11}{lag:>17.1f}"


if __name__ == "__main__":
    print(HEADER)
    for mode in sys.argv[1:] or ["default", "team"]:
        with scratch(team=mode == "team") as installation:
            installation.start()
            for name, raters, pause in RUNS:
                traffic = traffic_for(installation, make_study(installation, 10_000, raters), pause)
                print(f"{mode:<9}{name:<12}{measure(installation, traffic)}", flush=True)
