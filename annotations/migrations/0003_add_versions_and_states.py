"""Format version 2, step 1 of 3: the new tables and columns."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotations", "0002_analyse_new_campaigns")]
    operations = [
        migrations.RenameModel("Entry", "CampaignOutput"),
        migrations.RenameField("job", "function", "name"),
        migrations.RenameField("judgement", "group", "group_at_save"),
        migrations.RemoveConstraint("output", "one_output_per_version"),
        migrations.RenameField("output", "version", "version_name"),
        migrations.CreateModel(
            "SystemVersion",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "system",
                    models.ForeignKey(
                        "annotations.system", models.CASCADE, related_name="versions", db_index=False
                    ),
                ),
                ("name", models.CharField(max_length=100)),
            ],
        ),
        migrations.CreateModel(
            "Recheck",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey("annotations.campaign", models.CASCADE, related_name="rechecks"),
                ),
                ("text_key", models.CharField(max_length=32)),
                ("until_reopened", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            "output",
            "version",
            models.ForeignKey(
                "annotations.systemversion", models.CASCADE, null=True, related_name="outputs", db_index=False
            ),
        ),
        migrations.AddField("campaign", "guideline_keys", models.JSONField(default=list)),
        migrations.AddField("campaign", "reuse_from", models.JSONField(default=list)),
        migrations.AddField("judgement", "total_seconds", models.FloatField(null=True)),
        migrations.AddField(
            "judgement",
            "original",
            models.ForeignKey(
                "annotations.judgement", models.PROTECT, null=True, related_name="+", db_index=False
            ),
        ),
        migrations.AddField("item", "state", models.CharField(max_length=10, null=True)),
    ]
