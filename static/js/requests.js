// What the scripts that change a page in place have in common.

const TIMEOUT = 20_000;

export class Refusal extends Error {}

/** The reply as a document. A redirect to the sign-in page is followed by the whole window. */
export async function fetchPage(address, options = {}) {
  const reply = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT), ...options });
  if (reply.redirected && new URL(reply.url).pathname === "/sign-in") {
    location.assign(reply.url);
    throw new Refusal("Please sign in again.");
  }
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (!reply.ok) throw new Refusal(page.querySelector(".empty p")?.textContent ?? "The server refused that.");
  return page;
}

export function showFailure(error) {
  const toast = Object.assign(document.createElement("p"), { className: "toast" });
  toast.textContent = error instanceof Refusal ? error.message : "The server did not answer, so that may not be stored.";
  toast.setAttribute("role", "alert");
  document.querySelectorAll(".toast").forEach((old) => old.remove());
  (document.querySelector("#toast") ?? document.body).append(toast);
  setTimeout(() => toast.remove(), 10_000);
}

/** Replace the regions that `page` has, keeping folds as they are and the keyboard where it was. */
export function swap(page, ids) {
  const focused = document.activeElement;
  const peers = (root) => [...root.querySelectorAll(`button[value^="${CSS.escape(focused.value?.split(":")[0] ?? "")}:"]`)];
  for (const id of ids) {
    const [old, fresh] = [document, page].map((root) => root.getElementById(id));
    if (!old || !fresh) continue;
    for (const fold of old.querySelectorAll("details[id][open]")) page.getElementById(fold.id)?.setAttribute("open", "");
    const hadFocus = old.contains(focused);
    const place = hadFocus ? peers(old).indexOf(focused) : -1;
    const strips = [...old.querySelectorAll(".strip")].map((strip) => strip.scrollLeft);
    old.replaceWith(fresh);
    fresh.querySelectorAll(".strip").forEach((strip, at) => (strip.scrollLeft = strips[at] ?? 0));
    if (hadFocus) {
      const heir = document.getElementById(focused.id) ?? peers(fresh)[place] ?? document.querySelector("#results");
      heir?.focus({ preventScroll: true });
    }
  }
}

/** Run changes one after another, so that the server sees them in order and no older reply can land on a newer. */
export function queue() {
  let last = Promise.resolve();
  let waiting = 0;
  addEventListener("beforeunload", (event) => waiting && event.preventDefault());
  return (change, stored = true) => {
    waiting += stored;
    last = last.then(change).catch(showFailure).finally(() => (waiting -= stored));
  };
}
