// The controls of the explore page, and its entries in the browser's history. changes/ does the sending.
//
// Back and Forward walk through a guest's addresses. In a profile they show its earlier weights and filters, which are
// stored only if the member then keeps them or changes anything.

import "./preview.js";
import "./sheet.js";
import "./undo.js";
import { pressAutomatically } from "./changes/forms.js";
import { recordView } from "./changes/history.js";
import { inTurn, request } from "./changes/queue.js";

const form = document.querySelector("#actions");
const isProfile = form.method === "post";
// The names of the controls that are ahead of the server. Only these are sent, so another tab's changes survive.
const moved = new Set();
// What the request under way carries: its action, and the values of each moved control.
let sent = { action: "", controls: new Map() };
let isRestoring = false;

const state = () => document.querySelector("#state").dataset;
const controls = () => [...form.querySelectorAll("#steering :is(input, select)[name]")];
const valuesOf = (name) => new FormData(form).getAll(name).filter(Boolean);

/** A control's name, or both names of a range. The server turns a backward range round, so its ends travel together. */
function namesWith(name) {
  const range = name.match(/^(.+)_(from|to)$/)?.[1];
  return range ? [`${range}_from`, `${range}_to`] : [name];
}

/** The names of the box that is being typed in, and of its partner. These are never rewritten. */
function namesBeingTyped() {
  const field = document.activeElement;
  return field.form === form && field.type === "number" ? namesWith(field.name) : [];
}

function addChip(name, value) {
  const chips = form.querySelector(`#steering [name="${name}"]`)?.closest(".tags")?.querySelector(".chips");
  const chip = Object.assign(document.createElement("label"), { className: "chip" });
  chip.append(Object.assign(document.createElement("input"), { type: "checkbox", name, value }), value);
  chips?.insertBefore(chip, chips.querySelector("[type=text]"));
}

function drawControls() {
  const steering = new URLSearchParams(state().steering);
  const hasChip = (name, value) =>
    controls().some((one) => one.type === "checkbox" && one.name === name && one.value === value);
  for (const [name, value] of steering) if (!hasChip(name, value)) addChip(name, value);
  for (const control of controls().filter(({ name }) => !moved.has(name))) {
    if (control.type === "checkbox") control.checked = steering.getAll(control.name).includes(control.value);
    else if (control.closest(".tags"))
      control.value = ""; // What was typed in this box has become a chip.
    else control.value = steering.get(control.name) ?? control.dataset.usual ?? "";
  }
  for (const output of form.querySelectorAll("output")) output.value = document.getElementById(output.htmlFor).value;
}

/** Controls that have not moved again since they were sent are level with the server. */
function forgetSentControls() {
  for (const [name, values] of sent.controls) {
    if (String(valuesOf(name)) === String(values) && !namesBeingTyped().includes(name)) moved.delete(name);
  }
  sent = { action: "", controls: new Map() };
}

form.noValidate = true;

form.addEventListener("input", ({ target }) => {
  namesWith(target.name).forEach((name) => moved.add(name));
  if (target.type === "range") target.parentElement.querySelector("output").value = target.value;
});

// Leaving a range that has not changed since it was sent lets the server's order of its ends show.
form.addEventListener("focusout", ({ target, relatedTarget }) => {
  const names = target.type === "number" ? namesWith(target.name) : [];
  const stored = new URLSearchParams(state().steering);
  const isBackward =
    names.length === 2 && Number(valuesOf(names[0])) > Number(valuesOf(names[1])) && stored.has(names[1]);
  if (isBackward && !names.includes(relatedTarget?.name)) pressAutomatically(document.querySelector("#apply"));
});

// Clearing wins over controls that were moved before it, and loses to those that are moved afterwards.
form.addEventListener("submit", ({ submitter }) => {
  const isSlider = (control) => control.type === "range";
  if (submitter?.value === "reset:")
    controls()
      .filter(isSlider)
      .forEach(({ name }) => moved.delete(name));
  if (submitter?.value === "unfilter:")
    controls().forEach((control) => isSlider(control) || moved.delete(control.name));
});

form.addEventListener("recex:sending", ({ detail: { values } }) => {
  const action = values.get("do");
  // A half-typed year must not get in the way of anything else.
  const invalid = controls().flatMap((control) => (control.validity.valid ? [] : [control.name]));
  const ready = ["reset:", "unfilter:"].includes(action) ? [] : [...moved].filter((name) => !invalid.includes(name));
  sent = { action, controls: new Map(ready.map((name) => [name, valuesOf(name)])) };
  const stored = new URLSearchParams(state().steering);
  for (const name of new Set(controls().map((control) => control.name))) {
    values.delete(name);
    for (const value of sent.controls.get(name) ?? stored.getAll(name)) values.append(name, value);
  }
  for (const name of ready.length ? ready : [""]) values.append("only", name);
});

// A value that the server refuses, such as an unknown keyword, must not be sent again with every later action.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr?.status !== 400) return;
  forgetSentControls();
  drawControls();
});

let shownState = document.querySelector("#state");

document.addEventListener("recex:replaced", () => {
  if (shownState.isConnected) return;
  shownState = document.querySelector("#state");
  if (sent.action.startsWith("more")) document.querySelector("#results").scrollIntoView({ block: "start" });
  forgetSentControls();
  drawControls();
  const { address, steering } = state();
  recordView({ address, steering }, { newEntry: !isRestoring });
  document
    .querySelector("#sign-in")
    ?.setAttribute("href", `${document.body.dataset.signIn}?${new URLSearchParams({ next: address })}`);
});

function restore(view) {
  const address = new URL(view.address, location);
  if (isProfile) address.search = `${address.searchParams}&${view.steering}&earlier=1`;
  inTurn(async () => {
    moved.clear();
    isRestoring = true;
    await request("get", address, { regions: form.dataset.inPlace, retry: () => restore(view) });
    isRestoring = false;
  });
}

document.addEventListener("recex:restore", (event) => {
  if (event.detail.steering === undefined) return;
  event.preventDefault();
  restore(event.detail);
});

recordView({ address: location.pathname + location.search, steering: state().steering });
