from dataclasses import dataclass

import pytest
from django.db import connection, transaction
from rest_framework.test import APIClient

from tests.factories.world import make_world


@pytest.fixture(scope="module")
def worlds(django_db_setup, django_db_blocker):
    """Two projects, the second larger, made once for a module and rolled back after it."""
    with django_db_blocker.unblock(), transaction.atomic():
        yield make_world("Ownland"), make_world("Farland", documents=6)
        transaction.set_rollback(True)


@pytest.fixture
def world(worlds, db):
    return worlds[0]


@pytest.fixture
def foreign(worlds, db):
    return worlds[1]


@dataclass
class Answer:
    status: int
    location: str
    kind: str
    text: str
    queries: list
    # The queries that changed a row.
    wrote: list

    @property
    def refused(self):
        return self.status in (401, 403, 404, 405) or self.location.startswith("/sign-in/")


def ask(client, method, url, body=None):
    """One request, whose changes are undone."""
    queries, wrote = [], []

    def note(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        query = sql if isinstance(sql, str) else sql.decode()
        queries.append(query)
        if query.startswith("INSERT") or (
            query.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount
        ):
            wrote.append(query)
        return result

    client.raise_request_exception = False
    as_json = url.startswith("/api/") and "file" not in (body or {})
    form = {} if method == "GET" else {"format": "json" if as_json else "multipart"}
    with transaction.atomic(), connection.execute_wrapper(note):
        response = getattr(client, method.lower())(url, body or {}, **form)
        text = response.getvalue().decode(errors="replace")
        transaction.set_rollback(True)
    return Answer(
        response.status_code,
        response.get("Location", ""),
        response.get("Content-Type", ""),
        text,
        queries,
        wrote,
    )


def signed_in(user):
    client = APIClient()
    client.force_login(user)
    return client
