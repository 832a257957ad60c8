"""The explorer and a study on a large campaign: `python -m benchmarks.explorer --postgres`."""

import argparse
import resource
import time
from statistics import median

from benchmarks.scratch import scratch_django


def timed(label, action, times=3):
    wall, cpu = [], []
    for _ in range(times):
        start = time.perf_counter(), time.process_time()
        answer = action()
        wall.append(time.perf_counter() - start[0])
        cpu.append(time.process_time() - start[1])
        assert getattr(answer, "status_code", 200) == 200, label
    print(f"{label:<44}{1000 * median(wall):10,.0f}{1000 * median(cpu):12,.0f}", flush=True)


def queries(campaign):
    first, second = campaign.campaign_outputs.order_by("pk").values_list("output", flat=True)[:2]
    item = campaign.items.select_related("segment").first()
    findings = (
        "operation=insertion" if campaign.protocol == "post-edit" else "category=Accuracy&severity=major"
    )
    return {
        "everything": "",
        "worst first, page 500": "sort=worst&page=500",
        "where raters differ most": "sort=disagreement",
        "one system": f"output={first}",
        "one rater and domain": f"rater={item.rater_id}&domain=news",
        "one document": f"document={item.segment.document_id}",
        "one kind of error or edit": findings,
        "a range of scores": "min_score=5&sort=worst",
        "side by side": f"output={first}&versus={second}&changed=1",
    }


def metric_on(campaign, name, seed):
    import numpy as np

    from annotations.formats.records import ScoreFile
    from annotations.workflow.uploads.scores import store_score_file

    outputs = [entry.output for entry in campaign.campaign_outputs.all()]
    values = np.random.default_rng(seed).normal(size=(len(outputs), campaign.sample.count())).tolist()
    scores = {output.system.name: row for output, row in zip(outputs, values, strict=True)}
    return f"scores:{store_score_file(outputs[0].test_set, ScoreFile(name, False, scores)).pk}"


def measure(options):
    from django.test import Client
    from django.urls import reverse

    from annotations.jobs.runner import run_job
    from annotations.models.people import User
    from annotations.results.compute.refresh import refresh_report
    from annotations.results.studies.running import start_study
    from annotations.workflow.people.members import create_project
    from benchmarks.large import build_campaign
    from scoring.ter import engine

    manager = User.objects.create_user("manager")
    project = create_project("Large", by=manager)
    campaign = build_campaign(project, options.judgements, options.protocol, systems=30, raters_per_item=3)
    if options.protocol == "post-edit":
        engine.warm_up()
    refresh_report(campaign.pk)
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(manager, backend="django.contrib.auth.backends.ModelBackend")
    client.get(project.get_absolute_url())

    def get(route, query=""):
        return lambda: client.get(f"{reverse(route, args=[campaign.pk])}?{query}")

    print(f"{campaign.name + ', 30 systems':<44}{'wall ms':>10}{'own CPU ms':>12}")
    timed("first page after a new report", get("campaign-segments"), 1)
    for label, query in queries(campaign).items():
        timed(label, get("campaign-segments", query))
    for label, text in (("a rare word", "zuzo"), ("a common word", "babo"), ("the commonest word", "baba")):
        timed(label, get("campaign-segments", f"q={text}"))
    timed("API, 100 translations", get("api:campaign-segments"))

    metrics = [metric_on(campaign, f"Metric {n}", n) for n in range(3)]
    study = start_study(project, f"campaign:{campaign.pk}", metrics, by=manager)
    timed("study of 3 metrics, by a worker", lambda: run_job(study.job_id), 1)
    study.refresh_from_db()
    assert study.data, study.job.error
    timed("the study's page", lambda: client.get(study.get_absolute_url()))
    print(
        f"Peak memory, building included: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024:,} MB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--judgements", type=int, default=1_000_000)
    parser.add_argument("--protocol", choices=["mqm", "post-edit"], default="mqm")
    arguments = parser.parse_args()
    with scratch_django(arguments.postgres):
        measure(arguments)
