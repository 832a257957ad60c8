"""Give each report the job with its BLEU and chrF, which used to be looked up whenever it was read."""

from typing import Any

from django.db import migrations


def link_reports(apps: Any, schema_editor: Any) -> None:
    Report, Job, Output = (apps.get_model("annotations", name) for name in ("Report", "Job", "Output"))
    for pk in list(Report.objects.values_list("pk", flat=True)):
        campaign, data = Report.objects.values_list("campaign", "data").get(pk=pk)
        outputs = sorted(part["output"] for one in data["contenders"] for part in one["test_sets"])
        human = Output.objects.filter(test_set__outputs__in=outputs, version__system__kind="human")
        if systems := data["profile"]["references"]:
            human = human.filter(version__system__in=systems)
        allowed = set(human.values_list("pk", flat=True))
        jobs = Job.objects.filter(name="score-references", arguments__campaign=campaign)
        # The job with most references, and of those the latest.
        fitting = [
            (len(arguments["references"]), job)
            for job, arguments in jobs.values_list("pk", "arguments")
            if (arguments["outputs"], arguments["taken_out"]) == (outputs, data["taken_out"])
            and allowed.issuperset(arguments["references"])
        ]
        if fitting:
            Report.objects.filter(pk=pk).update(metrics_job=max(fitting)[1])


class Migration(migrations.Migration):
    dependencies = [("annotations", "0006_version_reports")]

    operations = [migrations.RunPython(link_reports, migrations.RunPython.noop)]
