import re
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from annotations.models.accounts import ApiToken
from annotations.workflow.people.accounts import make_token
from annotations.workflow.people.members import create_project
from tests.factories.api import all_results, api_client, bearer_client

PROJECTS = "/api/v1/projects/"
SHAPE = {"code", "message", "field", "line", "details"}


def test_a_token_made_in_the_page_is_shown_once_and_stored_hashed(pages, project):
    page = pages.post(
        "/account/", {"form": "token", "name": "Nightly", "scope": "read", "project": project.pk}
    )
    token = re.search(r"evp_[\w-]+", page.text)[0]
    assert bearer_client(token).get(PROJECTS).status_code == 200
    assert "no-store" in page["Cache-Control"]
    assert token not in pages.get("/account/").text
    assert token[4:] not in str(list(ApiToken.objects.values()))
    pages.post(f"/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert bearer_client(token).get(PROJECTS).status_code == 401


def test_an_expired_token_says_so(manager):
    client = api_client(manager, days=1)
    assert client.get(PROJECTS).status_code == 200
    ApiToken.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "expired" in client.get(PROJECTS).json()["message"]


def test_the_token_of_a_disabled_account_stops_working(manager):
    manager.is_active = False
    manager.save()
    assert api_client(manager).get(PROJECTS).status_code == 401


@pytest.mark.parametrize("token", ["", "evp_x", "r1.a.b", "r1", "é.é.é", "a b"])
def test_a_false_token_gets_401(db, token):
    answer = bearer_client(token).get(PROJECTS)
    assert (answer.status_code, set(answer.json())) == (401, SHAPE)


def test_a_token_for_one_project_sees_no_other(manager, project):
    other = create_project("Other", by=manager)
    client = api_client(manager, project=project)
    assert [each["id"] for each in all_results(client, PROJECTS)] == [project.pk]
    assert client.get(f"{PROJECTS}{other.pk}/").status_code == 404


def test_paging_gives_each_row_once(manager):
    made = [create_project(f"P{number}", by=manager).pk for number in range(5)]
    client = api_client(manager)
    assert set(client.get(f"{PROJECTS}?limit=2").json()) == {"next", "results"}
    assert [each["id"] for each in all_results(client, f"{PROJECTS}?limit=2")] == made


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (b'{"name": "a\\u0000"}', "name"),
        (b'{"name": "a", "list": [{"note": "\\ud800"}]}', "list.0.note"),
        (b'{"name": "a", "score": NaN}', "score"),
        (b'{"name": "a", "score": 1e999}', "score"),
        (b'{"name": "a", "deep": ' + b"[" * 99 + b"]" * 99 + b"}", "deep"),
        (b"[" * 100_000, None),
        (b'["name"]', None),
        (b'{"name": "\xff"}', None),
        (b'{"name": 1' + b"0" * 5000 + b"}", None),
        (b"{}", "name"),
    ],
    ids=range(10),
)
def test_a_bad_body_gets_400_and_names_its_field(manager, body, field):
    answer = api_client(manager).post(PROJECTS, body, content_type="application/json")
    assert (answer.status_code, set(answer.json()), answer.json()["field"]) == (400, SHAPE, field)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("nothing/", 404),
        ("projects", 404),
        (f"projects/{10**30}/", 404),
        ("projects/?name=%00", 400),
        ("projects/?cursor=cD14", 400),
    ],
)
def test_a_bad_address_gets_the_same_shape(manager, path, status):
    answer = api_client(manager).get(f"/api/v1/{path}")
    assert (answer.status_code, set(answer.json())) == (status, SHAPE)


@pytest.mark.parametrize("kind", ["application/json", "multipart/form-data; boundary=x"])
def test_a_body_past_the_limit_is_refused_unread(manager, kind):
    answer = api_client(manager).generic("POST", PROJECTS, b"{}", kind, CONTENT_LENGTH=2**30)
    assert (answer.status_code, answer.json()["code"]) == (413, "too_large")


def test_a_database_that_is_down_gets_503_in_pages_and_api(manager, pages, monkeypatch):
    def down(*arguments):
        raise OperationalError("database or disk is full")

    token = make_token(manager, "Test")[1]
    monkeypatch.setattr("annotations.web.access.projects", down)
    assert bearer_client(token).get(PROJECTS).json()["code"] == "unavailable"
    assert pages.get("/").status_code == 503
