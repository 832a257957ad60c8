import sqlite3

import pytest
from django.db import OperationalError, connection, transaction

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="About SQLite's write lock."),
]


@pytest.fixture
def other_writer():
    other = sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    yield other
    other.close()


def test_a_transaction_polls_for_the_write_lock_until_it_is_free(other_writer):
    connection.ensure_connection()
    statements = []

    def trace(sql):
        statements.append(sql)
        if statements.count("BEGIN IMMEDIATE") == 3:
            other_writer.rollback()

    connection.connection.set_trace_callback(trace)
    with transaction.atomic():
        connection.connection.set_trace_callback(None)
    assert statements.count("BEGIN IMMEDIATE") >= 3


def test_a_transaction_gives_up_after_the_timeout(other_writer, monkeypatch):
    connection.ensure_connection()
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.01)
        with pytest.raises(OperationalError, match="locked"), transaction.atomic():
            pass
    connection.close()
