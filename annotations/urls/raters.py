from django.urls import path

from annotations.api import inbox as inbox_api
from annotations.api import quality as quality_api
from annotations.api import raters as raters_api
from annotations.api import staff as staff_api
from annotations.views import crowd, guidelines, inbox, quality, raters, staff

pages = [
    path("projects/<int:pk>/raters/", raters.project_raters, name="project-raters"),
    path("raters/<int:pk>/", raters.rater, name="rater"),
    path("campaigns/<int:pk>/raters/", staff.campaign_raters, name="campaign-raters"),
    path("campaigns/<int:pk>/raters/<int:rater_pk>/", staff.participant_page, name="participant"),
    path("campaigns/<int:pk>/words-and-hours/", staff.campaign_pay, name="campaign-pay"),
    path("campaigns/<int:pk>/inbox/", inbox.inbox, name="campaign-inbox"),
    path("notes/<int:pk>/reply/", inbox.reply, name="note-reply"),
    path("items/<int:pk>/return/", inbox.return_item, name="item-return"),
    path("campaigns/<int:pk>/guidelines/", guidelines.campaign_guidelines, name="campaign-guidelines"),
    path("guideline-notes/<int:pk>/remove/", guidelines.remove_note, name="guideline-note-remove"),
    path("campaigns/<int:pk>/known-answers/", quality.campaign_quality, name="campaign-quality"),
    path("known-answers/<int:pk>/withdraw/", quality.withdraw, name="known-answer-withdraw"),
    path("items/<int:pk>/known-answer/", quality.promote, name="item-known-answer"),
    path("rate/crowd/<str:key>/", crowd.crowd_entry, name="crowd-entry"),
]

api = [
    path(route, view.as_view(), name=name)
    for route, view, name in [
        ("projects/<int:pk>/raters/", raters_api.ProjectRaters, "project-raters"),
        ("projects/<int:pk>/raters/bulk/", raters_api.RatersInBulk, "raters-in-bulk"),
        ("raters/<int:pk>/", raters_api.OneRater, "rater"),
        ("raters/<int:pk>/link/", raters_api.RaterLink, "rater-link"),
        ("raters/<int:pk>/anonymise/", raters_api.AnonymousRater, "rater-anonymise"),
        ("campaigns/<int:pk>/raters/", staff_api.Participants, "campaign-raters"),
        ("campaigns/<int:pk>/raters/<int:rater_pk>/", staff_api.OneParticipant, "participant"),
        ("campaigns/<int:pk>/raters/<int:rater_pk>/move/", staff_api.MoveWork, "participant-move"),
        ("campaigns/<int:pk>/raters/<int:rater_pk>/excuse/", staff_api.Excuse, "participant-excuse"),
        ("campaigns/<int:pk>/progress/", staff_api.OverallProgress, "campaign-progress"),
        ("campaigns/<int:pk>/words-and-hours.csv", staff_api.WordsAndHours, "campaign-pay"),
        ("campaigns/<int:pk>/crowd/", staff_api.CrowdLink, "campaign-crowd"),
        ("campaigns/<int:pk>/inbox/", inbox_api.Inbox, "campaign-inbox"),
        ("notes/<int:pk>/", inbox_api.OneNote, "note"),
        ("campaigns/<int:pk>/returns/", inbox_api.ReturnItem, "campaign-returns"),
        ("campaigns/<int:pk>/guidelines/", inbox_api.Guidelines, "campaign-guidelines"),
        ("campaigns/<int:pk>/guidelines/notes/", inbox_api.GuidelineNotes, "guideline-notes"),
        ("guideline-notes/<int:pk>/", inbox_api.OneGuidelineNote, "guideline-note"),
        ("campaigns/<int:pk>/known-answers/", quality_api.KnownAnswers, "known-answers"),
        ("campaigns/<int:pk>/known-answers/promote/", quality_api.Promotion, "known-answers-promote"),
        ("campaigns/<int:pk>/known-answers/upload/", quality_api.AnswerTable, "known-answers-upload"),
        ("campaigns/<int:pk>/known-answers/plant/", quality_api.GeneratedChecks, "known-answers-plant"),
        ("known-answers/<int:pk>/", quality_api.OneKnownAnswer, "known-answer"),
        ("campaigns/<int:pk>/grades/", quality_api.Grades, "campaign-grades"),
        ("campaigns/<int:pk>/rules/", quality_api.CampaignRules, "campaign-rules"),
    ]
]
