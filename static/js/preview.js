// A click on a recommended film opens its preview over the list. Without this script it opens the film's page.
// The preview has an entry of its own in the browser's history, so Back closes it and changes nothing else.

import { isPlainClick } from "./changes/forms.js";
import { inTurn, request } from "./changes/queue.js";

const dialog = document.querySelector("#preview");
const content = () => document.querySelector("#preview-content");

function open(film) {
  inTurn(async () => {
    const address = new URL(location.pathname + location.search, location);
    address.searchParams.set("preview", film);
    const before = content();
    await request("get", address, { regions: "#preview-content", retry: () => open(film) });
    if (content() === before) return;
    if (!history.state?.preview) history.pushState({ ...history.state, preview: film }, "");
    dialog.showModal();
    dialog.scrollTop = 0;
  });
}

/** Close the preview and leave its history entry. That takes a turn, so an action's entry cannot come before it. */
function close() {
  dialog.close();
  inTurn(async () => {
    if (dialog.open || !history.state?.preview) return;
    const wentBack = new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
    history.back();
    await wentBack;
  });
}

function followHistory() {
  if (!history.state?.preview) dialog.close();
  else if (!dialog.open) open(history.state.preview);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("#results a[data-film]");
  if (!link || !isPlainClick(event)) return;
  event.preventDefault();
  open(link.dataset.film);
});

dialog.addEventListener("click", ({ target }) => target === dialog && close());
dialog.addEventListener("close", close);
document.addEventListener("submit", ({ submitter }) => dialog.contains(submitter) && close());
addEventListener("popstate", followHistory);
followHistory();
