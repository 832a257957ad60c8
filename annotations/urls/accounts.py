from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from annotations.api.jobs import JobView
from annotations.views import health, sign_in

pages = [
    path("healthz", health.healthz, name="healthz"),
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    path("sign-in/<token>/", sign_in.sign_in_link, name="sign-in-link"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("welcome/<token>/", sign_in.first_account, name="first-account"),
    path("password/", sign_in.ForgottenPassword.as_view(), name="password-forgotten"),
    path("password/<uidb64>/<token>/", sign_in.ChoosePassword.as_view(), name="password-link"),
]

api = [
    path("jobs/<int:pk>/", JobView.as_view(), name="job"),
]
