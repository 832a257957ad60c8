"""Format version 2, step 3 of 3: drop the old columns, and have the database check the new ones."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0004_fill_versions_and_states"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="item",
            name="item_has_known",
        ),
        migrations.RemoveField(
            model_name="item",
            name="returned",
        ),
        migrations.RemoveField(
            model_name="item",
            name="reused",
        ),
        migrations.RemoveField(
            model_name="item",
            name="skipped",
        ),
        migrations.RemoveField(
            model_name="output",
            name="system",
        ),
        migrations.RemoveField(
            model_name="output",
            name="version_name",
        ),
        migrations.AlterField(
            model_name="campaignoutput",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="campaign_outputs",
                to="annotations.campaign",
            ),
        ),
        migrations.AlterField(
            model_name="campaignoutput",
            name="output",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="campaign_outputs",
                to="annotations.output",
            ),
        ),
        migrations.AlterField(
            model_name="item",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("to_do", "To Do"),
                    ("skipped", "Skipped"),
                    ("returned", "Returned"),
                    ("done", "Done"),
                    ("reused", "Reused"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="output",
            name="version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="outputs",
                to="annotations.systemversion",
            ),
        ),
        migrations.AlterField(
            model_name="participant",
            name="stage",
            field=models.CharField(
                choices=[("practice", "Practice"), ("test", "Test"), ("work", "Work"), ("failed", "Failed")],
                default="work",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="judgement",
            index=models.Index(
                condition=models.Q(("original__isnull", False)),
                fields=["original"],
                name="judgement_has_original",
            ),
        ),
        migrations.AddConstraint(
            model_name="apitoken",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("scope", "read"), ("scope", "upload"), ("scope", "full"), _connector="OR"
                ),
                name="apitoken_scope_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("state", "open"), ("state", "paused"), ("state", "closed"), _connector="OR"
                ),
                name="campaign_state_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("reuse", "text"), ("reuse", "context"), ("reuse", "off"), _connector="OR"
                ),
                name="campaign_reuse_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("shows", "source"), ("shows", "reference"), ("shows", "both"), _connector="OR"
                ),
                name="campaign_shows_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(("assignment", "advance"), ("assignment", "pool"), _connector="OR"),
                name="campaign_assignment_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.CheckConstraint(
                condition=models.Q(("role", "manager"), ("role", "viewer"), _connector="OR"),
                name="invitation_role_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        models.Q(
                            ("judgement__isnull", True),
                            ("rater__isnull", True),
                            ("review__isnull", True),
                            ("task__isnull", True),
                        ),
                        ("state", "waiting"),
                    ),
                    models.Q(
                        models.Q(
                            ("judgement__isnull", True), ("review__isnull", True), ("task__isnull", False)
                        ),
                        ("state", "to_do"),
                    ),
                    models.Q(
                        models.Q(("rater__isnull", False), ("review__isnull", True), ("task__isnull", False)),
                        ("state", "skipped"),
                    ),
                    models.Q(
                        models.Q(
                            ("judgement__isnull", False),
                            ("rater__isnull", False),
                            ("review__isnull", True),
                            ("task__isnull", False),
                        ),
                        ("state", "returned"),
                    ),
                    models.Q(
                        models.Q(("judgement__isnull", False), ("rater__isnull", False)), ("state", "done")
                    ),
                    models.Q(
                        models.Q(
                            ("judgement__isnull", False), ("rater__isnull", False), ("task__isnull", True)
                        ),
                        ("state", "reused"),
                    ),
                    _connector="OR",
                ),
                name="item_fits_its_state",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        models.Q(("output__isnull", False), ("reviews__isnull", True)), ("kind", "work")
                    ),
                    models.Q(
                        models.Q(("output__isnull", False), ("reviews__isnull", False)), ("kind", "review")
                    ),
                    models.Q(
                        models.Q(("output__isnull", True), ("reviews__isnull", True)),
                        ("kind__in", ["scratch", "check"]),
                    ),
                    models.Q(
                        models.Q(
                            ("known__isnull", False), ("output__isnull", True), ("reviews__isnull", True)
                        ),
                        ("kind__in", ["practice", "test"]),
                    ),
                    _connector="OR",
                ),
                name="item_fits_its_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                condition=models.Q(("output__isnull", True)),
                fields=("task", "segment", "slot"),
                name="one_item_per_row",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "scratch")),
                fields=("campaign", "segment"),
                name="translated_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                condition=models.Q(("known__isnull", False)),
                fields=("known", "rater"),
                name="known_answer_asked_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("state", "working"), ("state", "ready"), ("state", "failed"), _connector="OR"
                ),
                name="job_state_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="judgement",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind", "work"),
                    ("kind", "review"),
                    ("kind", "practice"),
                    ("kind", "test"),
                    ("kind", "check"),
                    ("kind", "scratch"),
                    _connector="OR",
                ),
                name="judgement_kind_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="judgement",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("origin", "rater"), ("origin", "imported"), ("origin", "automatic"), _connector="OR"
                ),
                name="judgement_origin_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="knownanswer",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind", "practice"), ("kind", "test"), ("kind", "check"), _connector="OR"
                ),
                name="knownanswer_kind_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.CheckConstraint(
                condition=models.Q(("role", "manager"), ("role", "viewer"), _connector="OR"),
                name="membership_role_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="note",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("type", "comment"),
                    ("type", "question"),
                    ("type", "skip"),
                    ("type", "return"),
                    _connector="OR",
                ),
                name="note_type_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="output",
            constraint=models.UniqueConstraint(fields=("version", "test_set"), name="one_output_per_version"),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("stage", "practice"),
                    ("stage", "test"),
                    ("stage", "work"),
                    ("stage", "failed"),
                    _connector="OR",
                ),
                name="participant_stage_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="system",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind", "machine"), ("kind", "human"), _connector="OR"),
                name="system_kind_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="systemversion",
            constraint=models.UniqueConstraint(fields=("system", "name"), name="one_version_per_name"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind", "work"),
                    ("kind", "review"),
                    ("kind", "practice"),
                    ("kind", "test"),
                    ("kind", "check"),
                    ("kind", "scratch"),
                    _connector="OR",
                ),
                name="task_kind_is_known",
            ),
        ),
    ]
