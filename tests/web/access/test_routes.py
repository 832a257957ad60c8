"""Every route and method, as everybody."""

from copy import deepcopy

import pytest
from django.urls import reverse
from rest_framework.test import APIClient

from annotations.models.quality import Crowd
from tests.factories.api import api_client, rater_client
from tests.factories.world import MARKUP
from tests.web.access.conftest import ask, signed_in
from tests.web.access.routes import POLICY, UPLOADING, address, all_routes, methods_of

ACCOUNT = {"account"}
VIEWER = ACCOUNT | {"member", "member reads"}
RATER = {"any rater", "campaign's rater", "that rater"}
MANAGER = VIEWER | {"manager", "token owner"}


# For a call that reads its body before it looks for its object.
BODIES = {"api:item-judgement": {"id": "0" * 32, "replaces": None, "post_edit": "Neu"}}


def with_link(rater):
    client = rater_client(rater)
    client.get(reverse("rater-link", args=[rater.token]))
    return client


def api_only(policies, allows=lambda name, method: True):
    return lambda name, method: name.startswith("api:") and POLICY[name] in policies and allows(name, method)


def reaches(policies):
    return lambda name, method: POLICY[name] in policies


def viewer_may(name, method):
    return POLICY[name] in VIEWER and (method == "GET" or POLICY[name] != "member reads")


# How each gets a client, and what they may do with the first project.
PEOPLE = {
    "nobody": (lambda world, foreign: APIClient(), reaches(set())),
    "the rater": (
        lambda world, foreign: with_link(world.rater),
        reaches(RATER),
    ),
    "another rater": (
        lambda world, foreign: with_link(world.colleague),
        reaches({"any rater", "campaign's rater"}),
    ),
    "another project's rater": (lambda world, foreign: with_link(foreign.rater), reaches({"any rater"})),
    "a viewer": (lambda world, foreign: signed_in(world.viewer), viewer_may),
    "the manager": (lambda world, foreign: signed_in(world.manager), reaches(MANAGER)),
    "another project's manager": (lambda world, foreign: signed_in(foreign.manager), reaches(ACCOUNT)),
    "a token that reads": (
        lambda world, foreign: api_client(world.manager, scope="read"),
        api_only(MANAGER, lambda name, method: method == "GET"),
    ),
    "a token that uploads": (
        lambda world, foreign: api_client(world.manager, scope="upload"),
        api_only(MANAGER, lambda name, method: name in UPLOADING.get(method, "").split()),
    ),
    "a token for another project": (
        lambda world, foreign: api_client(world.manager, project=foreign.project),
        api_only(ACCOUNT, lambda name, method: method == "GET"),
    ),
}


def walk(client, world):
    """Each route's name, method and answer."""
    cookies = deepcopy(client.cookies)
    for name, route in all_routes().items():
        for method in methods_of(route):
            yield name, method, ask(client, method, address(name, route, world), BODIES.get(name))
            client.cookies = deepcopy(cookies)


def secrets_hidden_from(person, world):
    links = [world.colleague.token, Crowd.of(world.pool).key, world.invitation.secret]
    if person == "the manager":
        return ["Farland"]
    if person == "the rater":
        return ["Farland", *links, "Engine", "Human Ownland", "Private", "Rater B", "Expected"]
    if person == "another rater":
        return [
            "Farland",
            world.rater.token,
            "Engine",
            "Human Ownland",
            "Anders",
            "Besser",
            "Geprüft",
            "Rater A",
        ]
    if person.startswith("another project") or person in ("nobody", "a token for another project"):
        return ["Ownland"]
    return ["Farland", *links, world.rater.token]


def test_every_route_is_known():
    assert set(all_routes()) == set(POLICY)


@pytest.mark.parametrize("person", PEOPLE)
def test_people_reach_what_is_theirs_and_nothing_else(person, world, foreign):
    make_client, may = PEOPLE[person]
    hidden, faults = secrets_hidden_from(person, world), []
    for name, method, answer in walk(make_client(world, foreign), world):
        fault = None
        if answer.status >= 500:
            fault = "fails"
        elif leaked := [secret for secret in hidden if secret in answer.text]:
            fault = f"shows {leaked}"
        elif POLICY[name] in RATER and '"check"' in answer.text:
            fault = "names a check"
        elif answer.kind.startswith(("text/html", "image/svg")) and MARKUP[:7] in answer.text:
            fault = "takes a user's text as markup"
        elif POLICY[name] == "anyone":
            continue
        elif may(name, method):
            fault = answer.refused and answer.status != 405 and "is refused"
        elif answer.wrote:
            fault = f"writes: {answer.wrote[0][:60]}"
        elif method == "PUT" and not name.startswith("api:") and may(name, "GET"):
            continue  # The page takes it for a GET.
        elif not answer.refused and "no longer works" not in answer.text:
            fault = "is let in"
        if fault:
            faults.append(f"{method} {name} ({answer.status}) {fault}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("campaign", ["campaign", "mqm"])
def test_no_request_makes_more_queries_for_more_data(campaign, world, foreign):
    counts = []
    for each in (world, foreign):
        each = type(each)(**vars(each) | {"campaign": getattr(each, campaign)})
        manager, rater = signed_in(each.manager), with_link(each.rater)
        answers = {
            name: ask(rater if POLICY[name] in RATER else manager, "GET", address(name, route, each))
            for name, route in all_routes().items()
            if "GET" in methods_of(route)
        }
        assert [name for name, answer in answers.items() if answer.status >= 500] == []
        assert [name for name, a in answers.items() if "html" in a.kind and MARKUP[:7] in a.text] == []
        counts.append({name: len(answer.queries) for name, answer in answers.items()})
    small, large = counts
    assert {name: (small[name], large[name]) for name in small if large[name] > small[name]} == {}


@pytest.mark.parametrize(
    ("method", "name"), [("POST", "project"), ("PUT", "project-settings"), ("GET", "project-invite")]
)
def test_a_page_refuses_a_method_that_it_has_no_use_for(method, name, world):
    assert ask(signed_in(world.manager), method, address(name, all_routes()[name], world)).status == 405
