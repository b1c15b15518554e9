// On a phone the staff menu is one row that scrolls sideways. This brings the current page's tab to its middle.

function centreCurrentTab() {
  const tab = document.querySelector(".staff-menu [aria-current=page]");
  const menu = tab?.closest(".staff-menu");
  if (menu) menu.scrollLeft = tab.offsetLeft - (menu.clientWidth - tab.offsetWidth) / 2;
}

// The answer to a form can bring a new menu with it.
document.addEventListener("htmx:load", ({ target }) => target.querySelector(".staff-menu") && centreCurrentTab());
centreCurrentTab();
