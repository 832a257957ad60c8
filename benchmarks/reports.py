"""How soon a report follows a save, and what a very large campaign costs.

    python -m benchmarks.reports [--judgements 1000000] [--protocol mqm|post-edit|da]

The first part serves 7,400 judgements in the default mode, the second the large campaign on PostgreSQL.
"""

import argparse
import resource
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.scratch import scratch_django
from evalplatform.startup import open_database

SMALL = 7400
SAVES = 10
READS = 15


def row(name, figure):
    print(f"  {name:<52}{figure}", flush=True)


def in_a_new_process(function, *arguments):
    """Django is set up once a process, and peak memory is a process's too."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def build(judgements, protocol, **shape):
    from annotations.models.people import Membership, Project
    from annotations.workflow.people.accounts import account_named
    from benchmarks.large import build_campaign

    project = Project.objects.create(name="Benchmark")
    Membership.objects.create(project=project, user=account_named("manager"), role="manager")
    return build_campaign(project, judgements, protocol, **shape)


def correct_one(campaign):
    """A rater saves an item again, through the workflow."""
    from tests.factories.campaigns import judge

    item = campaign.items.order_by("pk").first()
    if item.task is None:
        item.task = campaign.tasks.create(document=item.segment.document, rater=item.rater)
        item.save()
    judge(item, **item.judgement.body)


def after_a_save(protocol):
    from tests.harness.installation import current_report

    with scratch_django() as installation:
        campaign = build(SMALL, protocol, systems=14, raters_per_item=1)
        api = installation.start().api()
        waits = []
        for _ in range(SAVES):
            current_report(api, campaign.pk)
            correct_one(campaign)
            saved = time.perf_counter()
            current_report(api, campaign.pk)
            waits.append(time.perf_counter() - saved)
        row(
            f"{protocol}: from a save to a current report",
            f"{statistics.median(waits):.2f} s, at worst {max(waits):.2f}",
        )


def refresh(campaign_id):
    """Wall seconds, CPU seconds and peak megabytes of one refresh."""
    open_database()
    from annotations.results.compute.refresh import refresh_report
    from scoring.ter import engine

    engine.warm_up()
    wall, cpu = time.perf_counter(), time.process_time()
    refresh_report(campaign_id)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return time.perf_counter() - wall, time.process_time() - cpu, peak


def large(judgements, protocol):
    with scratch_django(postgres=True) as installation:
        # In a process of its own, as a child's peak memory starts at its parent's.
        campaign_id = in_a_new_process(build_apart, judgements, protocol)
        from annotations.models.campaigns import Campaign

        for name in ("full recomputation", "refresh after one save"):
            correct_one(Campaign.objects.get(pk=campaign_id))
            before = installation.cpu_seconds()
            wall, cpu, peak = in_a_new_process(refresh, campaign_id)
            database = installation.cpu_seconds() - before
            row(name, f"{wall:.1f} s, {peak:,.0f} MB (CPU: {cpu:.1f} s, and {database:.1f} s in PostgreSQL)")
        read_pages(installation, Campaign.objects.get(pk=campaign_id))


def build_apart(judgements, protocol):
    open_database()
    return build(judgements, protocol).pk


def read_pages(installation, campaign):
    from annotations.workflow.people.accounts import account_named, sign_in_path

    installation.serve()
    client = installation.api()
    client.get(installation.url + sign_in_path(account_named("manager")))
    first, second = campaign.campaign_outputs.values_list("output", flat=True)[:2]
    page = f"{installation.url}/campaigns/{campaign.pk}/"
    addresses = {
        "dashboard": page,
        "report through the API": f"campaigns/{campaign.pk}/report/",
        "analysis": page + "analysis/",
        "agreement": page + "agreement/",
        "whole report as a file": page + "report.html",
        "explorer": page + "segments/",
        "explorer, worst first": page + "segments/?sort=worst",
        "explorer, two systems side by side": page + f"segments/?output={first}&versus={second}",
    }
    for name, address in addresses.items():
        times = [1000 * client.get(address).raise_for_status().elapsed.total_seconds() for _ in range(READS)]
        row(name, f"{statistics.median(times):,.0f} ms, at worst {max(times):,.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judgements", type=int, default=1_000_000)
    parser.add_argument("--protocol", choices=["mqm", "post-edit", "da"], default="mqm")
    options = parser.parse_args()
    print(f"{SMALL:,} judgements, SQLite; median of {SAVES} saves, each made as the report became current")
    for protocol in ("mqm", "post-edit"):
        in_a_new_process(after_a_save, protocol)
    print(
        f"{options.judgements:,} {options.protocol} judgements, PostgreSQL; median of {READS} reads",
        flush=True,
    )
    large(options.judgements, options.protocol)


if __name__ == "__main__":
    main()
