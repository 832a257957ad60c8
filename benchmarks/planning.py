"""How long planning takes: `python -m benchmarks.planning [--postgres]`."""

import sys
import time
from random import Random

from benchmarks.scratch import scratch_django

SEGMENTS = 2_000


def timed(label, action):
    start, cpu = time.perf_counter(), time.process_time()
    result = action()
    print(f"{label:<62}{time.perf_counter() - start:7.2f} s {time.process_time() - cpu:7.2f} s of CPU here")
    return result


def measure(protocol, systems, raters_per_item):
    from annotations.models.people import Project
    from annotations.workflow.campaigns import add_output
    from tests.factories.campaigns import make_campaign
    from tests.factories.corpus import make_output, make_test_set

    random = Random(1)
    words = [f"word{number}" for number in range(5_000)]

    def sentence():
        return " ".join(random.choices(words, k=random.randint(5, 35)))

    def changed(texts, share):
        return [sentence() if random.random() < share else text for text in texts]

    project = Project.objects.create(name=protocol)
    sources = [sentence() for _ in range(SEGMENTS)]
    test_set = make_test_set(project, sources, [f"d{number // 15}" for number in range(SEGMENTS)])
    base = changed(sources, 1)
    outputs = [make_output(test_set, f"System {number}", changed(base, 0.6)) for number in range(systems)]
    items = systems * raters_per_item * SEGMENTS
    campaign = timed(
        f"{protocol}: plan {items:,} items, {raters_per_item} a translation",
        lambda: make_campaign(outputs, protocol, raters=20, raters_per_item=raters_per_item),
    )
    timed(
        f"{protocol}: store and add a version of {SEGMENTS:,} segments",
        lambda: add_output(campaign, make_output(test_set, "System 0", changed(base, 0.1)), by=None),
    )


if __name__ == "__main__":
    with scratch_django(postgres="--postgres" in sys.argv):
        measure("post-edit", systems=50, raters_per_item=1)
        measure("mqm", systems=25, raters_per_item=2)
