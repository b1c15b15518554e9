// The explore screen in place. Every change is the form #bench with one action; the reply is the regions that changed.
//
// Back and Forward walk a guest's addresses. In a profile they walk its weights and filters; films have Undo.

import { fetchPage, queue, swap } from "./requests.js";

const REGIONS = ["state", "taste", "steering", "results", "toast"];
const TOAST_SECONDS = 12;

const form = document.querySelector("#bench");
const stored = form.method === "post";
const inTurn = queue();
let steerWaiting = false;
let toastTimer;

const state = () => document.querySelector("#state").dataset;
const fields = () => new URLSearchParams(new FormData(form));

function send(parameters, part) {
  const headers = { "X-Part": part };
  const action = form.getAttribute("action");
  return stored
    ? fetchPage(action, { method: "POST", body: parameters, headers })
    : fetchPage(`${action}?${parameters}`, { headers });
}

async function show(request, remember = true) {
  const results = document.querySelector("#results");
  results.setAttribute("aria-busy", "true");
  try {
    const page = await request;
    // A slider that has moved since is ahead of this reply.
    swap(page, REGIONS.filter((id) => id !== "steering" || !steerWaiting));
  } finally {
    results.removeAttribute("aria-busy");
  }
  const { address, steering } = state();
  const changed = address !== location.pathname + location.search || steering !== history.state?.steering;
  history[remember && changed ? "pushState" : "replaceState"]({ steering }, "", address);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => document.querySelector("#toast:not(:focus-within)")?.replaceChildren(), TOAST_SECONDS * 1000);
}

function act(action) {
  const movesControls = /^(reset|unfilter|more)\b/.test(action);
  inTurn(async () => {
    if (action === "steer:") steerWaiting = false;
    const parameters = fields();
    // A half-typed year must not get in the way of anything else.
    for (const input of form.querySelectorAll("input:invalid")) parameters.delete(input.name);
    parameters.set("do", action);
    await show(send(parameters, movesControls ? "all" : "results"));
    if (action.startsWith("more")) document.querySelector("#results").scrollIntoView({ block: "start" });
  }, stored);
}

// However many controls move while a request is under way, one more request carries them all.
function steer() {
  if (!steerWaiting) act("steer:");
  steerWaiting = true;
}

form.noValidate = true;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const action = event.submitter?.value ?? "steer:";
  if (action !== "steer:") act(action);
  else if (form.reportValidity()) steer();
});
form.addEventListener("change", ({ target }) => target.reportValidity() && steer());
form.addEventListener("input", ({ target }) => {
  if (target.type === "range") target.parentElement.querySelector("output").value = target.value;
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // The link's address is read in its turn, since the changes before it will have renewed it.
  const visit = () => fetchPage((document.getElementById(link.id) ?? link).href, { headers: { "X-Part": "results" } });
  inTurn(() => show(visit()), false);
});

addEventListener("popstate", ({ state: entry }) => {
  if (!entry) return;
  const address = new URL(location.href);
  inTurn(() => {
    if (!stored || entry.steering === state().steering) return show(fetchPage(address, { headers: { "X-Part": "all" } }), false);
    const parameters = new URLSearchParams(`${entry.steering}&${address.searchParams}&do=steer:`);
    parameters.set("csrfmiddlewaretoken", fields().get("csrfmiddlewaretoken"));
    return show(send(parameters, "all"), false);
  }, stored);
});

history.replaceState({ steering: state().steering }, "");
