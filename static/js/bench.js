// The explore screen in place. Each change is one action; the reply is the regions that changed.
//
// Back and Forward walk a guest's addresses. In a profile they show its earlier weights and filters, which are stored
// only if the member then keeps them or changes anything.

import { fetchPage, queue, swap } from "./requests.js";

const REGIONS = ["state", "taste", "results", "toast"];
const TOAST_SECONDS = 15;

const form = document.querySelector("#bench");
const stored = form.method === "post";
const inTurn = queue();
const waiting = new Set();
// The names of the controls that are ahead of the server. Only these are sent, so another tab's changes survive.
const moved = new Set();
let toastTimer;

const state = () => document.querySelector("#state").dataset;
const controls = () => [...form.querySelectorAll("#steering input")];
const fetchRegions = (address, options) => fetchPage(address, { ...options, headers: { "X-Part": "regions" } });

function send(action, names = []) {
  const values = new FormData(form);
  const parameters = new URL(state().address, location).searchParams;
  for (const name of names) {
    parameters.delete(name);
    parameters.append("only", name);
    for (const value of values.getAll(name)) parameters.append(name, value);
  }
  parameters.set("do", action);
  if (!stored) return fetchRegions(`${form.getAttribute("action")}?${parameters}`);
  parameters.set("csrfmiddlewaretoken", values.get("csrfmiddlewaretoken"));
  return fetchRegions(form.getAttribute("action"), { method: "POST", body: parameters });
}

function drawControls() {
  const steering = new URLSearchParams(state().steering);
  for (const input of controls().filter(({ name }) => !moved.has(name))) {
    if (input.type === "checkbox") input.checked = steering.getAll(input.name).includes(input.value);
    else input.value = steering.get(input.name) ?? input.dataset.usual ?? "";
  }
  for (const output of form.querySelectorAll("output")) output.value = document.getElementById(output.htmlFor).value;
}

async function show(request, remember = true) {
  const results = document.querySelector("#results");
  results.setAttribute("aria-busy", "true");
  try {
    swap(await request, REGIONS);
  } finally {
    results.removeAttribute("aria-busy");
  }
  drawControls();
  const { address, steering } = state();
  const changed = address !== location.pathname + location.search || steering !== history.state?.steering;
  history[remember && changed ? "pushState" : "replaceState"]({ steering }, "", address);
  document.querySelector("#sign-in")?.setAttribute("href", `/sign-in?${new URLSearchParams({ next: address })}`);
  clearTimeout(toastTimer);
  if ("earlier" in state()) return;
  toastTimer = setTimeout(() => document.querySelector("#toast:not(:focus-within)")?.replaceChildren(), TOAST_SECONDS * 1000);
}

async function sendControls() {
  // A half-typed year must not get in the way of anything else.
  const invalid = controls().filter((input) => !input.validity.valid).map(({ name }) => name);
  const wanted = "earlier" in state() ? controls().map(({ name }) => name) : moved;
  const names = [...new Set(wanted)].filter((name) => !invalid.includes(name));
  if (!names.length) return;
  names.forEach((name) => moved.delete(name));
  try {
    await show(send("steer:", names));
  } catch (error) {
    names.forEach((name) => moved.add(name));
    throw error;
  }
}

function act(action) {
  if (waiting.has(action)) return;
  waiting.add(action);
  const isSteering = action === "steer:";
  // Controls that are moved after a reset has been asked for must outlast it.
  if (action === "reset:") controls().forEach((input) => input.type === "range" && moved.delete(input.name));
  if (action === "unfilter:") controls().forEach((input) => input.type !== "range" && moved.delete(input.name));
  inTurn(async () => {
    try {
      if (isSteering) waiting.delete(action);
      if (isSteering || !waiting.has("steer:")) await sendControls();
      if (!isSteering) await show(send(action));
    } finally {
      if (!isSteering) waiting.delete(action);
    }
    if (action.startsWith("more")) document.querySelector("#results").scrollIntoView({ block: "start" });
  }, stored);
}

form.noValidate = true;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const action = event.submitter?.value ?? "steer:";
  if (action !== "steer:" || form.reportValidity()) act(action);
});
form.addEventListener("change", ({ target }) => target.reportValidity() && act("steer:"));
form.addEventListener("input", ({ target }) => {
  moved.add(target.name);
  if (target.type === "range") target.parentElement.querySelector("output").value = target.value;
});

// On a phone the controls open as a sheet, and the results come up behind it.
form.closest("details").addEventListener("toggle", ({ target }) => {
  if (getComputedStyle(target).position === "fixed") document.querySelector("#results").scrollIntoView();
});

let lastPress = 0;
document.addEventListener("click", (event) => {
  // By the second half of a double click, another film may stand where the first one did.
  if (event.target.closest(".card-actions button, .liked .remove")) {
    if (event.detail > 1 && event.timeStamp - lastPress < 400) event.preventDefault();
    else lastPress = event.timeStamp;
  }
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  inTurn(async () => {
    await sendControls();
    // The address is read in its turn, since the changes before it will have renewed it.
    await show(fetchRegions((document.getElementById(link.id) ?? link).href));
  }, false);
});

document.addEventListener("keydown", (event) => {
  const undo = document.querySelector("#undo");
  if (!undo || event.key !== "z" || !(event.ctrlKey || event.metaKey) || event.target.matches("[type=number], [type=search]:not(:placeholder-shown)")) return;
  event.preventDefault();
  undo.click();
});

addEventListener("popstate", ({ state: entry }) => {
  if (!entry) return;
  const address = new URL(location.href);
  if (stored) address.search = `${address.searchParams}&${entry.steering}&earlier=1`;
  moved.clear();
  inTurn(() => show(fetchRegions(address), false), false);
});

history.replaceState({ steering: state().steering }, "");
