import pytest

from tests.browser.conftest import check_page

pytestmark = pytest.mark.browser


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
