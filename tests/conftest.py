import pytest

from annotations.models.people import Membership, Project, User

pytest_plugins = ["tests.harness.plugin"]


@pytest.fixture
def manager(db):
    return User.objects.create_user("manager")


@pytest.fixture
def project(manager):
    project = Project.objects.create(name="Study")
    Membership.objects.create(project=project, user=manager, role="manager")
    return project


@pytest.fixture
def pages(client, manager):
    """Django's test client, signed in as the project's manager."""
    client.force_login(manager, backend="django.contrib.auth.backends.ModelBackend")
    return client


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time of their making, and parallel workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None
