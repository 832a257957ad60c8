"""Schemathesis on every call, with the ids of real objects so that it gets past the look-ups.

`SCHEMA_EXAMPLES=100` makes a deeper run.
"""

import os
from collections import defaultdict
from itertools import cycle

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi import checks
from schemathesis.transport.serialization import Binary

from annotations.masks import mask
from annotations.models.jobs import Job
from annotations.models.scores import Study
from annotations.models.work import Item
from annotations.urls import api as api_urls
from annotations.workflow.people.accounts import make_token
from tests.api.sound_requests import sound_case, sound_requests
from tests.factories.api import api_client
from tests.factories.world import RATINGS, make_world

EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES", 3))
# What an upload should hold, by the last step of its path.
FILES = {"test-sets": "a\nb\n", "outputs": "a\nb\nc\nd\n", "imports": RATINGS, "uploads": RATINGS}
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_schema_is_valid_and_describes_every_route_without_guessing():
    GENERATOR_STATS.reset()
    schema = SchemaGenerator().get_schema(public=True)
    validate_schema(schema)
    assert not GENERATOR_STATS
    assert len(schema["paths"]) == sum(route.name != "schema" for route in api_urls.urlpatterns)
    calls = [call for path in schema["paths"].values() for call in path.values()]
    assert [call["operationId"] for call in calls if not call["summary"]] == []


def real_values(world):
    """By the step of the path before `{id}`, or else by the name of the parameter or field."""
    job = Job.objects.create(project=world.project)
    one = {
        ("projects",): world.project.pk,
        ("test-sets", "test_set"): world.test_set.pk,
        ("outputs", "output"): world.output.pk,
        ("systems",): world.output.version.system_id,
        ("reference", "references"): world.reference.system.pk,
        ("raters", "rater", "rater_pk"): world.rater.pk,
        ("reviewers", "target"): world.colleague.pk,
        ("schemes", "scheme", "copy_of"): world.scheme.pk,
        ("items", "item"): world.item.pk,
        ("segments", "segment"): world.item.segment_id,
        ("documents", "document"): world.item.segment.document_id,
        ("tasks",): world.item.task_id,
        ("notes",): world.note.pk,
        ("guideline-notes",): world.guideline_note.pk,
        ("known-answers",): world.known.pk,
        ("members",): world.membership.pk,
        ("invitations",): world.invitation.pk,
        ("scores",): world.score_set.pk,
        ("studies",): Study.objects.create(project=world.project, name="Study", job=job).pk,
        ("jobs",): job.pk,
        ("judgement",): str(Item.objects.get(pk=world.item.pk).judgement.uuid),
        ("figures",): "ranking.csv",
        ("export",): "judgements.jsonl",
        ("uploads",): world.upload.pk,
    }
    values = {name: cycle([value]) for names, value in one.items() for name in names}
    return values | {"campaigns": cycle([world.campaign.pk, world.mqm.pk, world.pool.pk])}


def point_at_real_objects(case, values, as_rater):
    steps = case.operation.path.split("/")
    if "name" in case.path_parameters:
        case.path_parameters["name"] = next(values[steps[-2]])
    if isinstance(case.body, dict) and case.operation.path.endswith("/judgement/"):
        case.body = {"post_edit": "Anders"} | case.body | {"replaces": next(values["judgement"])}
    if isinstance(case.body, dict) and case.media_type == "multipart/form-data" and steps[-2] in FILES:
        file = [Binary(FILES[steps[-2]].encode())]
        case.body |= {"file": file, "source_language": "en", "target_language": "de"}
    for name in case.path_parameters:
        key = steps[steps.index("{id}") - 1] if name == "id" else name
        if name == "id" or key in values:
            value = next(values[key])
            case.path_parameters[name] = mask(value) if as_rater and key in ("items", "tasks") else value
    for fields in (case.query, case.body):
        for name in set(fields) & set(values) if isinstance(fields, dict) else ():
            if type(fields[name]) is int:
                fields[name] = next(values[name])
            elif isinstance(fields[name], list) and {type(each) for each in fields[name]} == {int}:
                fields[name] = [next(values[name])]


def operations(application):
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application, config=config)
    return [result.ok() for result in schema.get_all_operations()]


def cases_for(operation):
    """Requests that follow the schema, then, where there is input to spoil, requests that break it."""
    cases = []
    has_input = len(operation.body) or len(operation.query)
    for mode in GenerationMode if has_input else [GenerationMode.POSITIVE]:

        @seed(1)
        @settings(
            max_examples=EXAMPLES if has_input else 3,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode))
        def collect(case):
            cases.append(case)

        collect()
    return cases


@pytest.fixture
def application(db):
    """It keeps the test's connection open, as Django's own test client does."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_request_gives_a_server_error_or_an_answer_outside_the_schema(application):
    world = make_world()
    values, manager_token = real_values(world), make_token(world.manager, "Test")[1]
    faults, succeeded = {}, defaultdict(bool)
    sound = sound_requests(world)

    for operation in operations(application):
        as_rater = "rater's token" in operation.definition.raw.get("description", "")
        token = world.rater.token if as_rater else manager_token
        cases = cases_for(operation)
        for number, case in enumerate(cases, 1):
            # Some requests keep the ids that were made up for them.
            if number % 7:
                point_at_real_objects(case, values, as_rater)
        if request := sound.get(operation.label.replace("/api/v1/", "")):
            cases.append(sound_case(operation, *request))
        for case in cases:
            with transaction.atomic():
                response = case.call(headers={"Authorization": f"Bearer {token}"})
                transaction.set_rollback(True)
            succeeded[operation.label] |= response.status_code < 300
            try:
                case.validate_response(response, checks=CHECKS)
            except FailureGroup as found:
                lines = [each.message[:600] or each.title for each in found.exceptions]
                faults.setdefault(
                    operation.label, [ascii([case.path_parameters, case.query, case.body]), *lines]
                )

    assert not faults, "\n\n".join("\n".join([label, *lines]) for label, lines in faults.items())
    # A run that is turned away at a door finds nothing behind it.
    refused = [label for label, once in succeeded.items() if not once]
    assert not refused, "\n".join(refused)


def test_other_methods_are_refused_in_the_usual_shape(manager, project):
    client = api_client(manager)
    for path in ("/api/v1/projects/", f"/api/v1/projects/{project.pk}/campaigns/"):
        for method in ("OPTIONS", "TRACE", "PUT"):
            answer = client.generic(method, path)
            assert (answer.status_code, answer.json()["code"]) == (405, "method_not_allowed")
