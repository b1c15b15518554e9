// A click on a recommended film opens its preview over the list. Without this script it opens the film's page.

import { fetchPage } from "./requests.js";

const dialog = document.querySelector("#preview");
let wanted;

document.addEventListener("click", async (event) => {
  const link = event.target.closest("#results a[data-film]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  wanted = link;
  const address = new URL(location.href);
  address.searchParams.set("preview", link.dataset.film);
  try {
    const page = await fetchPage(address);
    if (wanted !== link) return;
    dialog.lastElementChild.replaceChildren(...page.body.children);
    dialog.showModal();
  } catch {
    location.assign(link.href);
  }
});

dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
document.addEventListener("submit", ({ submitter }) => dialog.contains(submitter) && dialog.close());
addEventListener("popstate", () => dialog.close());
