// On a page of lists, a form is sent without leaving it, and #in-place is replaced by the reply's.

import { fetchPage, queue, swap } from "./requests.js";

const inTurn = queue();

function send(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  inTurn(async () => {
    const page = await fetchPage(form.getAttribute("action"), { method: "POST", body });
    // What has been typed since is ahead of this reply.
    const drafts = [...document.querySelectorAll("textarea")].filter((note) => note.value !== note.defaultValue);
    swap(page, ["in-place"]);
    if (submitter?.dataset.done) document.getElementById(submitter.id)?.replaceChildren(submitter.dataset.done);
    for (const { id, value, selectionStart, selectionEnd } of drafts) {
      Object.assign(document.getElementById(id) ?? {}, { value, selectionStart, selectionEnd });
    }
  });
}

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post" || !event.target.closest("#in-place")) return;
  event.preventDefault();
  send(event.target, event.submitter);
});

// Leaving a note stores it. Nothing is redrawn, so the click that left it still lands.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("#in-place textarea")) return;
  const body = new URLSearchParams(new FormData(target.form));
  inTurn(async () => {
    await fetchPage(target.form.getAttribute("action"), { method: "POST", body });
    target.form.elements.was.value = target.defaultValue = body.get("note");
  });
});
