import pytest

from tests.editor.driver import Editor


@pytest.fixture
def editor_of(page, campaign_of):
    """The same, with its rater at the editor."""

    def start(*arguments, **options):
        campaign = campaign_of(*arguments, **options)
        editor = Editor.start(page, campaign.participants.first().rater)
        editor.campaign = campaign
        return editor

    return start
