from annotations.workflow.people.accounts import make_token
from tests.harness.browser import assert_accessible, assert_fits_a_phone


def test_reader_tries_a_call_on_the_api_page(page, manager, project, live_server):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/")
    page.get_by_role("button", name="Authorize").click()
    page.locator(".modal-ux input").fill(make_token(manager, "Test")[1])
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close", exact=True).click()

    page.get_by_role("heading", name="Projects").first.click()
    call = page.locator("#operations-Projects-projects_list")
    call.locator(".opblock-summary-control").click()
    call.get_by_role("button", name="Try it out").click()
    call.get_by_role("button", name="Execute").click()
    call.locator(".live-responses-table").get_by_text(f'"name": "{project.name}"').wait_for()

    assert all(url.startswith((live_server.url, "data:")) for url in asked)
    assert_accessible(page)
    assert_fits_a_phone(page)
