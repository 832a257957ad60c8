import logging
import re

import pytest
from django.test import Client

from annotations.models.people import User
from annotations.workflow.people.accounts import (
    account_named,
    first_account_path,
    password_path,
    sign_in_path,
)
from evalplatform.logs import WithoutLinks
from scoring.errors import InputError

PASSWORD = "plum kettle orbit"
NEW_ACCOUNT = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def user(db):
    return User.objects.create_user("owner", "owner@example.org", PASSWORD)


def sign_in(client, password, **extra):
    return client.post("/sign-in/", {"username": "owner", "password": password}, **extra)


def signed_in(client):
    return client.get("/account/").status_code == 200


def choose_password(client, link, password):
    form = client.get(link).url
    return client.post(form, {"new_password1": password, "new_password2": password})


def test_the_first_link_makes_one_account(db, client):
    account_named("made-by-the-token-command")
    link = first_account_path()
    client.post(link, NEW_ACCOUNT)
    Client().post(link, NEW_ACCOUNT | {"username": "second"})
    assert signed_in(client)
    assert not User.objects.filter(username="second").exists()
    assert first_account_path() is None


def test_a_guessed_first_link_makes_no_account(db, client):
    client.post("/welcome/guess/", NEW_ACCOUNT)
    assert not User.objects.exists()


def test_a_common_password_is_refused(db, client):
    page = client.post(first_account_path(), NEW_ACCOUNT | {"password1": "password", "password2": "password"})
    assert "too common" in page.text


@pytest.mark.parametrize("name", ["", "two words", "x" * 151, "a\udcff"])
def test_an_account_needs_a_plain_name(db, name):
    with pytest.raises(InputError, match="letters, digits"):
        account_named(name)


def test_sign_in_leads_to_no_other_site(user, client):
    answer = client.post("/sign-in/", {"username": "owner", "password": PASSWORD, "next": "//example.org/"})
    assert answer.url == "/"


def test_five_wrong_passwords_lock_out_that_address_until_a_reset(user, client):
    for _ in range(5):
        sign_in(client, "wrong")
    assert sign_in(client, PASSWORD).status_code == 429
    assert sign_in(client, PASSWORD, HTTP_X_FORWARDED_FOR="192.0.2.9").status_code == 429
    assert sign_in(Client(), PASSWORD, REMOTE_ADDR="192.0.2.1").status_code == 302
    user.refresh_from_db()
    choose_password(Client(), password_path(user), "another good one")
    assert sign_in(client, "another good one").status_code == 302


def test_behind_a_proxy_a_forged_address_does_not_lift_the_lock(user, client, settings):
    settings.BEHIND_HTTPS = True
    for number in range(5):
        sign_in(client, "wrong", HTTP_X_FORWARDED_FOR=f"192.0.2.{number}, 198.51.100.1")
    assert sign_in(client, PASSWORD, HTTP_X_FORWARDED_FOR="192.0.2.99, 198.51.100.1").status_code == 429
    assert sign_in(client, PASSWORD, HTTP_X_FORWARDED_FOR="198.51.100.2").status_code == 302


def test_a_password_link_works_once(user, client):
    link = password_path(user)
    choose_password(client, link, "another good one")
    assert signed_in(client)
    assert "no longer works" in Client().get(link).text


def test_a_reset_mail_is_sent_once_and_links_to_the_public_address(user, client, settings, mailoutbox):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://eval.example.org"
    for _ in range(3):
        client.post("/password/", {"email": user.email})
    (mail,) = mailoutbox
    choose_password(client, re.search(r"https://eval.example.org(/\S+)", mail.body)[1], "another good one")
    assert signed_in(client)


def test_without_mail_the_page_names_the_command(user, client, mailoutbox):
    assert "evalplatform password" in client.get("/password/").text
    client.post("/password/", {"email": user.email})
    assert not mailoutbox


def test_changing_the_password_signs_out_other_browsers(user, client):
    other = Client()
    sign_in(client, PASSWORD), sign_in(other, PASSWORD)
    new = {"form": "password", "new_password1": "another good one", "new_password2": "another good one"}
    assert "incorrectly" in client.post("/account/", new | {"old_password": "wrong"}).text
    client.post("/account/", new | {"old_password": PASSWORD})
    assert signed_in(client)
    assert not signed_in(other)


def test_the_demo_link_works_from_this_machine_only(user, client):
    assert client.get(sign_in_path(user), REMOTE_ADDR="192.0.2.1").status_code == 404
    assert client.get(sign_in_path(user, "/status/")).url == "/status/"
    assert signed_in(client)


@pytest.mark.parametrize("path", ["/", "/api/v1/projects/"])
def test_a_session_alone_does_not_post(user, path):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    assert client.post(path, {"name": "Forged"}).status_code == 403


def test_pages_load_only_our_own_scripts_and_give_no_path_as_referrer(db, client):
    headers = client.get("/sign-in/").headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "strict-origin"


def test_a_failed_request_is_logged_without_its_link(db, monkeypatch, caplog):
    monkeypatch.setattr("annotations.workflow.people.members.invitation_for", lambda token: 1 / 0)
    link = "/join/secret.signature/"
    with caplog.at_level(logging.ERROR):
        page = Client(raise_request_exception=False).get(link)
    line = WithoutLinks().format(caplog.records[0])
    assert (page.status_code, "ZeroDivisionError" in page.text) == (500, False)
    assert "/join/<token>/" in line
    assert "secret.signature" not in line
