"""The statistics on arrays, and the `mqm` command: `python -m benchmarks.ranking`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from scoring.agreement import agreement
from scoring.metaeval import Scores, evaluate
from scoring.mqm import MQM_BINS
from scoring.ranking import rank, weight_stability
from scoring.ratings import Ratings

# Systems, segments and raters an item.
SIZES = [(14, 176, 3), (30, 11_112, 3)]
COMMAND_SIZES = [(14, 176, 3), (30, 2_222, 3)]
TEXT = "Ein Satz von <v>ungefähr</v> der Länge, die ein Satz in einer Nachricht meistens hat, und etwas mehr."


def ratings_of(shape):
    random = np.random.default_rng(0)
    system, segment, slot = (axis.ravel() for axis in np.indices(shape))
    majors = random.poisson(0.2 + system / 100)
    value = 5 * majors + random.poisson(0.5, len(system)) + random.poisson(0.3, len(system)) / 10
    return Ratings(system, segment, segment // 8, (segment // 8 + system + slot) % 40, value), majors


def steps(shape):
    (ratings, majors), systems = ratings_of(shape), shape[0]
    marks = [((1 << 9 * int(count)) - 1) << row % 50 for row, count in enumerate(majors)]
    human, unknown = -ratings.segment_means().value.reshape(systems, -1), np.full(systems, np.nan)
    metric = human + np.random.default_rng(1).normal(0, 3, human.shape)
    rest = ratings.with_values(ratings.value - 5 * majors)
    return {
        "intervals, tests and clusters": lambda: rank(ratings, systems=systems, lower_is_better=True),
        "agreement": lambda: agreement(ratings, marks, MQM_BINS),
        "weight stability": lambda: weight_stability(rest, majors, systems=systems),
        "one metric against people": lambda: evaluate(Scores(human, unknown), Scores(metric, unknown)),
    }


def write_tsv(path, shape):
    ratings, majors = ratings_of(shape)
    with path.open("w", encoding="utf-8") as file:
        file.write("system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n")
        for system, segment, rater, count in zip(
            ratings.system, ratings.segment, ratings.rater, majors, strict=True
        ):
            start = f"S{system}\td{segment // 8}\t{segment}\tr{rater}\tSource {segment}\t{TEXT}\t"
            file.write(f"{start}Accuracy/Mistranslation\tMajor\n" * count or f"{start}No-error\tNo-error\n")


def show(label, shape, action):
    start = time.perf_counter()
    action()
    print(f"{label:<32}{np.prod(shape):>12,}{time.perf_counter() - start:>10.2f}", flush=True)


def main():
    print(f"{'':<32}{'ratings':>12}{'seconds':>10}")
    for shape in SIZES:
        for label, action in steps(shape).items():
            show(label, shape, action)
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "evalplatform", "mqm", Path(folder) / "ratings.tsv"]
        for shape in COMMAND_SIZES:
            write_tsv(command[-1], shape)
            show("evalplatform mqm", shape, lambda: subprocess.run(command, check=True, capture_output=True))


if __name__ == "__main__":
    main()
