"""Have PostgreSQL renew its statistics after any campaign is added, not only once a tenth of a table is new.

It plans a query on a campaign that it does not know as if that had one row.
"""

from typing import Any

from django.db import migrations

MODELS = ["Document", "Segment", "Translation", "Line", "SampledSegment", "Task", "Item", "Judgement"]


def analyse_sooner(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        for name in MODELS:
            editor.execute(
                f"ALTER TABLE {apps.get_model('annotations', name)._meta.db_table} "
                "SET (autovacuum_analyze_scale_factor = 0, autovacuum_analyze_threshold = 500)"
            )


class Migration(migrations.Migration):
    dependencies = [("annotations", "0001_initial")]
    operations = [migrations.RunPython(analyse_sooner, migrations.RunPython.noop)]
