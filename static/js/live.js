// Parts of a page that keep themselves up to date. Without this script the same forms load whole pages.
//
// data-poll="URL"   fetch the element anew until it comes back without the attribute. Meanwhile only its data-part
//                   children are replaced, which leaves focus and typing alone.
// data-live         its forms are sent in the background, and the element is replaced by the answer's.
// data-also="id"    another element to take from the final answer.

let turn = 0;

async function load(url, options) {
  const reply = await fetch(url, options);
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

function replace(id, page) {
  const [old, fresh] = [document.getElementById(id), page.getElementById(id)];
  if (!old || !fresh) return false;
  const focused = old.contains(document.activeElement) && document.activeElement;
  old.replaceWith(fresh);
  window.htmx?.process(fresh);
  if (focused) (document.getElementById(focused.id) ?? fresh).focus({ preventScroll: true });
  return true;
}

async function poll() {
  const region = document.querySelector("[data-poll]");
  const started = turn;
  const page = region && (await load(region.dataset.poll).catch(() => null));
  const fresh = page?.getElementById(region.id);
  if (fresh && started === turn) {
    const live = "live" in region.dataset;
    if (fresh.dataset.poll || live) for (const part of region.querySelectorAll("[data-part]")) replace(part.id, page);
    if (!fresh.dataset.poll) {
      delete region.dataset.poll;
      replace(live ? region.dataset.also : region.id, page);
    }
  }
  setTimeout(poll, 500);
}

async function send(form, submitter) {
  const region = form.closest("[data-live]");
  const data = new FormData(form, submitter);
  const address = new URL(form.getAttribute("action"), location);
  const post = form.method === "post";
  if (!post) address.search = new URLSearchParams(data);
  const mine = ++turn;
  const page = await load(address, post ? { method: "POST", body: data } : {}).catch(() => null);
  if (mine !== turn && !post) return;
  turn++;
  // A search replaces only its results; an answer without the region is a sign-in or error page.
  if (!page || !replace(form.dataset.results ?? region.id, page)) location.reload();
  // The work may have finished before this answer was made, which leaves nothing to poll for.
  else if (post) replace(region.dataset.also, page);
}

document.addEventListener("submit", (event) => {
  if (!event.target.closest("[data-live]")) return;
  event.preventDefault();
  send(event.target, event.submitter);
});

let typing;
document.addEventListener("input", ({ target }) => {
  if (!target.form?.dataset.results) return;
  clearTimeout(typing);
  typing = setTimeout(() => target.isConnected && send(target.form), 120);
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.megabytes) return;
  const bytes = [...target.files].reduce((sum, file) => sum + file.size, 0);
  target.setCustomValidity(bytes > target.dataset.megabytes * 2 ** 20 ? `The limit is ${target.dataset.megabytes} MB.` : "");
  target.reportValidity();
});

setTimeout(poll, 200);
