"""API clients that carry a real token. They send JSON unless a call says `format="multipart"`."""

from rest_framework.test import APIClient

from annotations.workflow.people.accounts import make_token


def bearer_client(token):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {token}")
    return client


def api_client(user, **limits):
    """`limits` are `scope`, `project` and `days`."""
    return bearer_client(make_token(user, "Test", **limits)[1])


def rater_client(rater):
    return bearer_client(rater.token)


def all_results(client, url):
    """Every row of a list, over all its pages."""
    rows = []
    while url:
        page = client.get(url).json()
        rows += page["results"]
        url = page["next"]
    return rows
