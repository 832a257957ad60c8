import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotations", "0005_add_constraints")]

    operations = [
        migrations.RenameModel("StoredSheet", "StoredScores"),
        migrations.RenameField("storedscores", "judged", "measured"),
        migrations.AlterField(
            "storedscores",
            "campaign",
            models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                primary_key=True,
                related_name="scores",
                serialize=False,
                to="annotations.campaign",
            ),
        ),
        migrations.AddField(
            "storedscores", "version", models.PositiveSmallIntegerField(default=1), preserve_default=False
        ),
        migrations.AddField(
            "report", "version", models.PositiveSmallIntegerField(default=1), preserve_default=False
        ),
        migrations.AddField(
            "report",
            "metrics_job",
            models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="annotations.job"
            ),
        ),
    ]
