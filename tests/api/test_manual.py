import shutil

from tests.api.examples import run_examples
from tests.support import need


def test_hter_examples_do_what_the_manual_shows(tmp_path):
    assert run_examples("hter.md", tmp_path) == ["console", "python", "console"]


def test_api_examples_do_what_the_manual_shows(live, token, tmp_path):
    need(shutil.which("curl"), "curl is not installed")
    ran = run_examples("api.md", tmp_path, EVALPLATFORM_URL=live.url, EVALPLATFORM_TOKEN=token)
    assert ran == ["sh", "python", "console"]
