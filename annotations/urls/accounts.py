from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from annotations.api import members
from annotations.api.jobs import JobView
from annotations.views import account, health, history, project_settings, sign_in

pages = [
    path("healthz", health.healthz, name="healthz"),
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    path("sign-in/<token>/", sign_in.sign_in_link, name="sign-in-link"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("welcome/<token>/", sign_in.first_account, name="first-account"),
    path("password/", sign_in.ForgottenPassword.as_view(), name="password-forgotten"),
    path("password/<uidb64>/<token>/", sign_in.ChoosePassword.as_view(), name="password-link"),
    path("status/", health.status, name="status"),
    path("account/", account.account, name="account"),
    path("tokens/<int:pk>/revoke/", account.revoke_token, name="token-revoke"),
    path("join/<token>/", project_settings.invitation, name="invitation"),
    path("projects/<int:pk>/settings/", project_settings.project_settings, name="project-settings"),
    path("projects/<int:pk>/invite/", project_settings.invite, name="project-invite"),
    path("projects/<int:pk>/delete/", project_settings.delete_project, name="project-delete"),
    path("projects/<int:pk>/history/", history.project_history, name="project-history"),
    path("campaigns/<int:pk>/history/", history.campaign_history, name="campaign-history"),
    path("members/<int:pk>/", project_settings.change_member, name="member"),
    path("invitations/<int:pk>/withdraw/", project_settings.withdraw_invitation, name="invitation-withdraw"),
]

api = [
    path("jobs/<int:pk>/", JobView.as_view(), name="job"),
    path("projects/<int:pk>/members/", members.Members.as_view(), name="members"),
    path("members/<int:pk>/", members.OneMember.as_view(), name="member"),
    path("projects/<int:pk>/invitations/", members.Invitations.as_view(), name="invitations"),
    path("invitations/<int:pk>/", members.OneInvitation.as_view(), name="invitation"),
    path("projects/<int:pk>/history/", members.History.as_view(), name="project-history"),
    path("campaigns/<int:pk>/history/", members.CampaignHistory.as_view(), name="campaign-history"),
    path("projects/<int:pk>/deletion/", members.Deletion.as_view(), name="project-deletion"),
]
