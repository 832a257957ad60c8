"""What a large database costs: `python -m benchmarks.growth [default|team] [JUDGEMENTS]`.

Saves by one client into a small campaign and into a large one, then backup, restore and deletion.
"""

import sys
import time
from statistics import median

from benchmarks.scratch import scratch_django
from tests.harness.installation import Installation, current_report
from tests.harness.traffic import Study, sentences, traffic_for

SAVES = 600


def finished_campaign_with_more_to_do(manager, judgements):
    from annotations.workflow.campaigns import add_output
    from annotations.workflow.people.members import create_project
    from benchmarks.large import build_campaign
    from tests.factories.corpus import make_output

    campaign = build_campaign(create_project("Growth", by=manager), judgements, "post-edit")
    campaign.imported = False
    campaign.save(update_fields=["imported"])
    test_set = campaign.project.test_sets.get()
    for number in range(1 + SAVES // test_set.segments.count()):
        output = make_output(test_set, f"New {number}", sentences(test_set.segments.count(), number))
        add_output(campaign, output, by=None)
    return campaign


def time_saves(installation, campaign):
    api = installation.api()
    current_report(api, campaign.pk, timeout=600)
    token = campaign.items.open().exclude(rater=None).first().rater.token
    page = installation.api(token).get(f"campaigns/{campaign.pk}/items/?state=open&limit={SAVES}").json()
    traffic = traffic_for(
        installation, Study(api, campaign.project_id, campaign.pk, {token: page["results"]})
    )
    with traffic.flowing():
        traffic.await_more(len(page["results"]))
    assert not traffic.refusals
    current_report(api, campaign.pk, timeout=600)
    return 1000 * median(save.seconds for save in traffic.saves[: len(page["results"])])


def timed(label, action):
    started = time.perf_counter()
    action()
    print(f"{label:<44}{time.perf_counter() - started:>8.1f} s", flush=True)


def main(mode="default", judgements=1_000_000):
    with scratch_django(postgres=mode == "team") as installation:
        from annotations.workflow.people.accounts import account_named
        from annotations.workflow.people.deletion import delete_project

        manager = account_named("manager")
        installation.start()
        for size in (1000, int(judgements)):
            campaign = finished_campaign_with_more_to_do(manager, size)
            print(
                f"{f'Median save at {size:,} judgements':<44}{time_saves(installation, campaign):>8.1f} ms",
                flush=True,
            )
        file = installation.folder / "backup.zip"
        timed("Backup", lambda: installation.run("backup", file))
        print(f"{'Size of the backup':<44}{file.stat().st_size / 2**20:>8.0f} MB")
        with Installation(installation.folder / "copy", installation.postgres) as copy:
            timed("Restore", lambda: copy.run("restore", file))
        timed("Deleting the large project", lambda: delete_project(campaign.project, "Growth", by=manager))


if __name__ == "__main__":
    main(*sys.argv[1:])
