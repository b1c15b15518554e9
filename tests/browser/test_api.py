import pytest

from tests.browser.conftest import check_page
from tests.site import PASSWORD

pytestmark = pytest.mark.browser


def test_a_member_makes_uses_and_revokes_a_token(member_page, starter_site):
    page = member_page
    page.goto("/account")
    page.get_by_label("What it is for").fill("My site")
    page.get_by_label("Confirm with your password").fill(PASSWORD)
    page.get_by_role("button", name="Make a token").click()
    header = {"Authorization": f"Bearer {page.locator('#link').inner_text()}"}
    check_page(page)
    assert starter_site.request("/api/v1/me", headers=header)[0] == 200
    page.get_by_role("link", name="Back to your account").click()
    page.get_by_role("button", name="Revoke My site").wait_for()
    check_page(page)
    page.get_by_role("button", name="Revoke My site").click()
    page.get_by_text("is revoked").wait_for()
    assert starter_site.request("/api/v1/me", headers=header)[0] == 401


def test_the_openapi_page_works_with_the_site_alone(member_page, starter_site):
    page, asked = member_page, []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs")
    page.get_by_text("Create Profile").wait_for()
    check_page(page)
    page.get_by_text("Create Profile").click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/api/v1/profiles") as reply:
        page.get_by_role("button", name="Execute").click()
    assert reply.value.status == 201
    page.locator(".live-responses-table").wait_for()
    assert [url for url in asked if not url.startswith(starter_site.url)] == []
