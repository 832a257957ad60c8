"""Uploads, sent straight to the workflow."""

from annotations.formats.records import File
from annotations.jobs.runner import run_job
from annotations.models.campaigns import Campaign
from annotations.workflow.uploads import receiving
from annotations.workflow.uploads.choices import UploadChoices
from scoring.errors import InputError
from tests.support import shared

TED = "mqm/mqm_ted_ende.tsv"
SIDE_BY_SIDE = "mqm/sxs_mqm_generalMT2023_ende.3ratingsPerSegment.tsv.tar.gz"


def as_files(files):
    """Each is a path, or a name with its text or bytes. A folder gives all that is in it."""
    for file in files:
        if isinstance(file, tuple):
            name, data = file
            yield File(name, data.encode() if isinstance(data, str) else data)
        elif file.is_dir():
            inside = sorted(path for path in file.rglob("*") if path.is_file())
            yield from (File(path.relative_to(file).as_posix(), path.read_bytes()) for path in inside)
        else:
            yield File(file.name, file.read_bytes())


def upload_files(project, *files, preview=False, **choices):
    """The finished Upload; its `stored` has the ids of the test set, the outputs and the campaign."""
    choices = UploadChoices(**{"source_language": "en", "target_language": "de"} | choices)
    upload = receiving.receive(project, list(as_files(files)), choices, by=None, preview=preview)
    if upload.job_id:
        run_job(upload.job_id)
        upload.refresh_from_db()
        if upload.state == "failed":
            raise InputError(upload.error)
    return upload


def import_files(project, *files, **choices):
    """The campaign that a file of judgements makes."""
    return Campaign.objects.get(pk=upload_files(project, *files, **choices).stored["campaign"])


def import_ted(project):
    return import_files(project, shared(TED))


def import_sxs(project):
    return import_files(project, shared(SIDE_BY_SIDE))


def upload_wmt23(project):
    """Sources, documents, 14 outputs and every score file."""
    return project.test_sets.get(pk=upload_files(project, shared("wmt23"), name="wmt23").stored["test_set"])
