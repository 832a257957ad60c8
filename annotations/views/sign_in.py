"""The ways in: a password, the first account's link, a reset link, and the demo's link."""

from collections.abc import Iterator
from ipaddress import ip_address
from typing import Any

from axes.utils import reset as forget_failures
from django import forms
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordResetForm, SetPasswordForm, UserCreationForm
from django.core.cache import cache
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_GET

from annotations.models.people import User
from annotations.workflow.people import accounts

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"
PASSWORD_HELP = "At least 8 characters, and not a common password."
SECONDS_BETWEEN_RESET_MAILS = 300


class PlainPasswordHelp(forms.BaseForm):
    """One line of help under a new password, in place of Django's list."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        first, again = list(self.fields.values())[-2:]
        first.help_text = PASSWORD_HELP
        again.label, again.help_text = "The same again", ""


class NewAccountForm(PlainPasswordHelp, UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User
        fields = ("username", "email")
        help_texts = {
            "username": "Letters, digits and @ . + - _",
            "email": "Optional. Only for password resets.",
        }


class NewPasswordForm(PlainPasswordHelp, SetPasswordForm):
    pass


class SignIn(auth_views.LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(no_account_yet=bool(accounts.first_account_path()), **kwargs)


class ResetForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterator[Any]:
        """Anybody can ask, so each web process keeps a pause between its mails to one account."""
        for user in super().get_users(email):
            if cache.add(f"reset-mail-{user.pk}", True, SECONDS_BETWEEN_RESET_MAILS):
                yield user


class ForgottenPassword(auth_views.PasswordResetView):
    form_class = ResetForm
    template_name = "accounts/forgotten.html"
    email_template_name = "accounts/reset_mail.txt"
    subject_template_name = "accounts/reset_subject.txt"
    success_url = reverse_lazy("password-forgotten", query={"sent": 1})

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(sends_mail=settings.SENDS_MAIL, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.SENDS_MAIL:
            raise Http404
        # The link's address comes from the settings: a request's Host header is the sender's to choose.
        self.extra_email_context = {"url": settings.PUBLIC_URL}
        return super().form_valid(form)


class ChoosePassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/choose_password.html"
    form_class = NewPasswordForm
    post_reset_login = True
    post_reset_login_backend = PASSWORD_BACKEND
    success_url = "/"

    def form_valid(self, form: Any) -> HttpResponse:
        forget_failures(username=form.user.username)
        return super().form_valid(form)


@login_not_required
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.opens_first_account(request.path):
        return redirect("sign-in")
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)  # Hashing is slow, so it stays outside the transaction.
        with transaction.atomic():
            if not accounts.opens_first_account(request.path):
                return redirect("sign-in")
            user.save()
        login(request, user, PASSWORD_BACKEND)
        return redirect("/")
    return render(request, "accounts/first_account.html", {"form": form})


@login_not_required
@require_GET
def sign_in_link(request: HttpRequest, token: str) -> HttpResponse:
    local = not settings.PUBLIC_URL and ip_address(request.META["REMOTE_ADDR"]).is_loopback
    if not local or not (found := accounts.read_sign_in_link(token)):
        raise Http404
    user, then = found
    login(request, user, PASSWORD_BACKEND)
    return redirect(then)
