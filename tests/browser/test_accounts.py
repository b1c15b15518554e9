import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page
from tests.site import PASSWORD

pytestmark = pytest.mark.browser
OTHER = "another long password"


def submit(page, button, fields=()):
    """Fill a form, send it, and check the page that comes back."""
    for label, text in dict(fields).items():
        page.get_by_label(label, exact=True).fill(text)
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()
    check_page(page)


def visit(page, address):
    page.goto(address)
    check_page(page)


def join(page, name):
    submit(page, "Create the account", {"Username": name, "Password": PASSWORD, "Password confirmation": PASSWORD})


@pytest.mark.parametrize("width", [390])
def test_the_page_check_finds_faults(page, page_without_js):
    page_without_js.goto("/sign-in")
    check_page(page_without_js)
    page.goto("/sign-in")
    check_page(page)
    page.evaluate("document.querySelector('label').remove()")
    with pytest.raises(AssertionError, match="label at"):
        check_page(page)
    page.evaluate("document.querySelector('h1').style.width = '500px'")
    with pytest.raises(AssertionError, match="wider than the window"):
        check_page(page)


def test_a_member_looks_after_the_account_and_leaves(page, sign_in):
    name = sign_in(page)
    visit(page, "/account")
    submit(page, "Save the address", {"E-mail address": "me@example.org", "Your password": "a slip"})
    expect(page.locator("#email")).to_contain_text("That is not your password")
    submit(page, "Save the address", {"Your password": PASSWORD})
    expect(page.get_by_label("E-mail address")).to_have_value("me@example.org")
    passwords = {"Current password": PASSWORD, "New password": OTHER, "New password confirmation": OTHER}
    submit(page, "Change the password", passwords)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my data").click()
    page.get_by_label("A downloaded file").set_input_files(download.value.path())
    submit(page, "Load the file")
    expect(page.locator("h1")).to_have_text("The file is loaded")
    visit(page, "/account/delete")
    submit(page, "Delete the account", {"Your password": OTHER})
    page.goto("/sign-in")
    submit(page, "Sign in", {"Username": name, "Password": OTHER})
    expect(page.locator(".errorlist")).to_contain_text("correct username and password")


def test_an_admin_invites_an_editor_and_resets_the_password(open_page, page_without_js, sign_in, width):
    admin, guest, name = open_page(color_scheme="dark"), page_without_js, f"invited-{width}"
    sign_in(admin, role="admin")
    visit(admin, "/staff/members")
    admin.get_by_label("Role", exact=True).select_option("Editor")
    submit(admin, "Make an invitation", {"For whom (optional)": "<script>"})
    expect(admin.locator("h1")).to_have_text("An invitation for <script>")
    admin.context.grant_permissions(["clipboard-read", "clipboard-write"])
    admin.get_by_role("button", name="Copy the link").click()
    expect(admin.get_by_role("button", name="Copied")).to_be_visible()
    link = admin.evaluate("navigator.clipboard.readText()")
    visit(admin, "/staff/members")
    visit(guest, link)
    join(guest, name)
    submit(admin, "Find", {"Find a member": name})
    expect(admin.get_by_label(f"Role of {name}")).to_have_value("editor")
    submit(admin, "Reset link")
    phone = open_page()
    visit(phone, "/reset")
    visit(phone, admin.locator("#link").inner_text())
    submit(phone, "Set the password", {"New password": OTHER, "New password confirmation": OTHER})
    expect(phone.locator(".messages")).to_contain_text("Your new password is set")


def test_a_guest_of_a_closed_site_signs_up_and_keeps_the_query(open_page, sign_in, width):
    admin, guest = open_page(), open_page()
    sign_in(admin, role="admin")

    def set_access(checked):
        admin.goto("/staff/members")
        for label in ("Anybody may sign up", "Close the site to guests"):
            admin.get_by_label(label).set_checked(checked)
        submit(admin, "Save access")

    try:
        set_access(True)
        visit(guest, "/explore?like=fargo-1996&like=alien-1979")
        guest.get_by_role("link", name="Create an account").click()
        expect(guest.locator("h1")).to_have_text("Create an account")
        check_page(guest)
        join(guest, f"joined-{width}")
        expect(guest).to_have_url("/explore?like=fargo-1996&like=alien-1979")
    finally:
        set_access(False)
