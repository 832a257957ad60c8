"""Take a backup from one snapshot, while people work."""

import json
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from django.conf import settings
from django.db import connection
from django.db.models import BinaryField
from django.utils import timezone

from annotations.db import one_moment
from evalplatform.backups.layout import FORMAT, MANIFEST, Manifest, TableLayout, as_text, columns, models_at
from evalplatform.keys import private_file
from evalplatform.startup import applied_migration
from scoring.errors import InputError

ROWS_AT_ONCE = 2000


def write_backup(path: Path) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it. Gives the manifest."""
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if path.exists() and not _is_backup(path):
        raise InputError(f"{path} exists and is no backup. Choose another name.")
    with (
        private_file(path) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        one_moment(),
    ):
        return _write(archive)


def _is_backup(path: Path) -> bool:
    if not is_zipfile(path):
        return path.is_file() and path.stat().st_size == 0
    with ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


def _write(archive: ZipFile) -> Manifest:
    migration = applied_migration()
    if migration is None:
        raise InputError(
            f"There is nothing to back up in {connection.settings_dict['NAME']}. "
            "Set EVALPLATFORM_DATA and DATABASE_URL as for `serve`."
        )
    manifest: Manifest = {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(),
        "migration": migration,
        # Raters' links are signed with it, and have to work after a restore.
        "secret_key": settings.SECRET_KEY,
        "tables": {table: _write_table(archive, model) for table, model in models_at(migration).items()},
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def _write_table(archive: ZipFile, model: Any) -> TableLayout:
    holds_files = any(isinstance(field, BinaryField) for field in model._meta.concrete_fields)
    size = 1 if holds_files else ROWS_AT_ONCE
    rows = model._base_manager.order_by("pk").values_list(*columns(model)).iterator(size)
    encode = json.JSONEncoder(default=as_text, ensure_ascii=False, separators=(",", ":")).encode
    count = 0
    with archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True) as member:
        while batch := list(islice(rows, size)):
            member.write("".join(f"{encode(row)}\n" for row in batch).encode())
            count += len(batch)
    return {"columns": columns(model), "rows": count}
