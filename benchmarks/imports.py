"""Imports, uploads and exports through the API of a new installation: `python -m benchmarks.imports`.

Add `--postgres` for PostgreSQL, Redis and a worker. It needs the public data in ../shared/data.
"""

import sys
import time
from statistics import median

from tests.harness.installation import current_report, scratch
from tests.support import SHARED_DATA

LANGUAGES = {"source_language": "en", "target_language": "de"}
SIDE_BY_SIDE = "mqm/sxs_mqm_generalMT2023_ende.3ratingsPerSegment.tsv.tar.gz"
RUNS = 3
EXPORTS = ["mqm.tsv", "judgements.jsonl", "judgements.csv", "judgements.xlsx", "mt-metrics-eval.zip"]


def repeated(ratings, times):
    """The same ratings of `times` as many documents, each copy with texts of its own."""
    header, *rows = (line.split("\t") for line in ratings.decode().split("\n") if line)
    lines = [header] + [
        [
            system,
            f"{doc}-{copy}",
            place,
            str(int(number) + 1000 * copy),
            rater,
            f"{copy} {source}",
            f"{copy} {target}",
            *rest,
        ]
        for copy in range(times)
        for system, doc, place, number, rater, source, target, *rest in rows
    ]
    return "".join("\t".join(line) + "\n" for line in lines).encode()


class Bench:
    def __init__(self, installation):
        self.installation, self.api = installation, installation.api()

    def timed(self, label, work):
        cpu, start = self.installation.cpu_seconds(), time.perf_counter()
        result = work()
        self.seconds = time.perf_counter() - start
        print(f"{label:52}{self.seconds:8.2f}{self.installation.cpu_seconds() - cpu:14.2f}", flush=True)
        return result

    def settle(self):
        """The HTER engine and BLEU are worked on in the background, which would count in later times."""
        before = -1
        while (now := self.installation.cpu_seconds()) - before > 0.15:
            before = now
            time.sleep(1)

    def project(self):
        return self.api.post("projects/", json={"name": "Benchmark"}).json()["id"]

    def send(self, path, name, data, **fields):
        start = time.perf_counter()
        made = self.api.post(path, data=fields, files={"file": (name, data)}).raise_for_status().json()
        while made.get("state") == "working":
            # Late by 2% at most, without keeping the server busy with asking.
            time.sleep((time.perf_counter() - start) / 50)
            made = self.api.get(made["url"]).raise_for_status().json()
        assert made.get("state") != "failed", made["error"]
        return made

    def imported(self, label, name, data):
        """The campaign, and the seconds that its import took."""
        path = f"projects/{self.project()}/imports/"
        campaign = self.timed(f"Import {label}", lambda: self.send(path, name, data, **LANGUAGES))["campaign"]
        seconds = self.seconds
        self.timed("  then its report", lambda: current_report(self.api, campaign, 600))
        return campaign, seconds

    def imported_often(self, label, data):
        """The median seconds of several imports, as one alone varies by half. The last is exported."""
        runs = []
        for _ in range(RUNS):
            self.settle()
            campaign, seconds = self.imported(label, "ted.tsv", data)
            runs.append(seconds)
        self.settle()
        self.exports(campaign)
        return median(runs)

    def outputs(self, lines):
        def text(word):
            return "".join(f"{word} {number} " * 10 + "\n" for number in range(lines))

        path = f"projects/{self.project()}/test-sets/"
        made = self.timed(
            f"Test set of {lines:,} segments", lambda: self.send(path, "a.txt", text("word"), **LANGUAGES)
        )
        for label, fields in [("  preview of an output", {"preview": True}), ("  an output", {})]:
            self.timed(
                label,
                lambda f=fields: self.send(f"{made['url']}outputs/", "b.txt", text("Wort"), system="A", **f),
            )

    def table(self, systems):
        rows = [["source", *(f"System {n}" for n in range(systems))]]
        rows += ([f"Text {row} of {n}" for n in range(systems + 1)] for row in range(2_000))
        path, data = f"projects/{self.project()}/uploads/", "\n".join(map(",".join, rows))
        self.timed(
            f"Table of 2,000 segments and {systems} systems",
            lambda: self.send(path, "a.csv", data, **LANGUAGES),
        )

    def exports(self, campaign):
        for name in EXPORTS:
            url = f"campaigns/{campaign}/export/{name}"
            self.timed(f"  export as {name}", lambda url=url: self.api.get(url).raise_for_status())


def main():
    ted = (SHARED_DATA / "mqm/mqm_ted_ende.tsv").read_bytes()
    with scratch(team="--postgres" in sys.argv) as installation:
        bench = Bench(installation.start())
        print(f"{'':52}{'Seconds':>8}{'Server CPU s':>14}")
        bench.imported("7,406 TED ratings, just after the first start", "ted.tsv", ted)
        once = bench.imported_often("them again", ted)
        tenfold = bench.imported_often("74,060 ratings", repeated(ted, 10))
        bench.imported(
            "the 30 MB side-by-side archive", "sxs.tar.gz", (SHARED_DATA / SIDE_BY_SIDE).read_bytes()
        )
        for lines in (2_000, 20_000):
            bench.outputs(lines)
        for systems in (15, 150):
            bench.table(systems)
        print(f"\nMedians: {once:.2f} s, and {tenfold:.2f} s or {tenfold / once:.1f} times that for tenfold.")


if __name__ == "__main__":
    main()
