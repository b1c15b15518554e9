// Sends forms and follows in-place links, each once however often it is clicked.

import { clearAlert } from "./alerts.js";
import { signInPath } from "./answers.js";
import { leavingOnPurpose, loadPage, showsAnswer } from "./history.js";
import { inTurn, isBusy, request, sender } from "./queue.js";

const QUICKEST_PRESS_MS = 500;
const TYPING_PAUSE_MS = 600;
const TOKEN_FIELD = "csrfmiddlewaretoken";

// The presses that are waiting their turn or their answer.
const presses = new Set();
// The last submission that may have acted without this page showing it. Sending it again reuses its key.
let unconfirmed;
let isPressingItself = false;

function randomKey() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function keyFor(address, values) {
  const fields = [...values].filter(([name]) => name !== TOKEN_FIELD);
  const described = fields.map(([name, value]) => [name, value instanceof File ? [value.name, value.size] : value]);
  const content = JSON.stringify([address, described]);
  if (unconfirmed?.content !== content) unconfirmed = { content, key: randomKey() };
  return unconfirmed.key;
}

/** Signing in on another tab changes the token, and clearing the cookies removes it. The cookie is always current. */
async function currentToken() {
  const fromCookie = () => document.cookie.match(/(?:^|; )recex_csrf=(\w+)/)?.[1];
  if (!fromCookie()) await htmx.ajax("GET", signInPath, { source: sender, handler: () => {} }).catch(() => {});
  return fromCookie();
}

function valuesOf(form, button) {
  const values = new FormData(form);
  if (button?.name) values.append(button.name, button.value);
  return values;
}

async function send(press) {
  const { form, button, method, address, regions, encoding } = press;
  // Earlier answers may have renewed the form's hidden fields while this press waited.
  const values = form.isConnected ? valuesOf(form, button) : press.values;
  form.dispatchEvent(new CustomEvent("recex:sending", { detail: { values }, bubbles: true }));
  const headers = {};
  if (method === "post") {
    values.set(TOKEN_FIELD, (await currentToken()) ?? values.get(TOKEN_FIELD));
    headers["Recex-Submission"] = keyFor(address, values);
  }
  const wasAnswered = await request(method, address, {
    regions,
    values,
    encoding,
    headers,
    retry: () => enqueue(press),
  });
  if (wasAnswered && !leavingOnPurpose()) unconfirmed = undefined;
}

function enqueue(press) {
  const isSame = (other) => other.form === press.form && other.button === press.button;
  // A field that changes while its form is on the way needs another turn. A second click does not.
  if ([...presses].some((other) => isSame(other) && !(press.isAutomatic && other.hasStarted))) return;
  clearAlert();
  presses.add(press);
  press.form.classList.add("sending");
  inTurn(async () => {
    press.hasStarted = true;
    try {
      await send(press);
    } finally {
      presses.delete(press);
      if (!leavingOnPurpose()) press.form.classList.remove("sending");
    }
  });
}

// On the window, so that any other script's listener comes first and can cancel the submission.
addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  // A field named "action" or "method" hides the form's property of that name, so the attributes are read.
  const setting = (name) => button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
  const method = setting("method").toLowerCase() || "get";
  const regions = button?.dataset.inPlace ?? form.closest("[data-in-place]")?.dataset.inPlace ?? "";
  const isOurs = method === "post" || (method === "get" && form.hasAttribute("data-in-place"));
  if (event.defaultPrevented || !isOurs || form.hasAttribute("data-download")) return;
  event.preventDefault();
  const address = new URL(setting("action"), location).href;
  const values = valuesOf(form, button);
  enqueue({
    form,
    button,
    method,
    address,
    regions,
    values,
    encoding: setting("enctype"),
    isAutomatic: isPressingItself,
  });
});

/** Press a button for the person, because a field of its form has changed. */
export function pressAutomatically(button) {
  if (!button.isConnected) return;
  isPressingItself = true;
  button.form.requestSubmit(button);
  isPressingItself = false;
}

// For each button whose form has been typed in, the timer that presses it at the next pause.
const typingTimers = new Map();

function pressForTyping(button) {
  clearTimeout(typingTimers.get(button));
  if (typingTimers.delete(button)) pressAutomatically(button);
}

function onFieldChange({ type, target: field }) {
  const button = [...(field.form?.elements ?? [])].find((element) => element.dataset.pressOn);
  if (button?.dataset.pressOn === "change") {
    if (type === "change" && field.reportValidity()) pressAutomatically(button);
  } else if (button && type === "input") {
    clearTimeout(typingTimers.get(button));
    typingTimers.set(button, setTimeout(pressForTyping, TYPING_PAUSE_MS, button));
  } else if (button) {
    pressForTyping(button); // Leaving the field does not wait for the pause.
  }
}

document.addEventListener("input", onFieldChange);
document.addEventListener("change", onFieldChange);

// By the second half of a double click, another film's button or another page may stand under the pointer.
// It starts at zero, the moment when this page loaded, because the first half may have been on the page before.
let lastPressTime = 0;

/** The system counts clicks in a row. Somebody who goes on clicking after the second means it, unless it is very fast. */
function ignoreSecondClick(event) {
  const followsPress = lastPressTime !== undefined;
  const isTooSoon = event.detail === 2 || (event.detail > 2 && event.timeStamp - lastPressTime < QUICKEST_PRESS_MS);
  if (followsPress && isTooSoon) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastPressTime = event.target.closest("button, a[data-in-place], a[data-film]") ? event.timeStamp : undefined;
  }
}

addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button")) event.preventDefault();
});

export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

function followInPlace(link) {
  clearAlert();
  // The link is looked up in its turn, since the answers before it may have renewed its address.
  const address = () => (document.getElementById(link.id) ?? link).href;
  inTurn(() => request("get", address(), { regions: link.dataset.inPlace, retry: () => followInPlace(link) }));
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download], [target], [href^='#'])");
  if (!link || event.defaultPrevented || !isPlainClick(event)) return;
  if (link.dataset.inPlace) {
    event.preventDefault();
    followInPlace(link);
  } else if (isBusy() || (showsAnswer() && link.hash)) {
    // Changes that are on their way finish first.
    event.preventDefault();
    inTurn(() => loadPage(link.href));
  }
});

addEventListener("beforeunload", (event) => {
  const hasUnsentChange = [...presses].some((press) => press.method === "post" && !press.hasStarted);
  if (hasUnsentChange && !leavingOnPurpose()) event.preventDefault();
});

// Back can bring this page to life again, as it was when it was left.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  unconfirmed = undefined;
  document.querySelectorAll("form.sending").forEach((form) => form.classList.remove("sending"));
});

/** A file field with data-megabytes refuses a larger choice before it is uploaded. */
function checkFileSize({ target: field }) {
  const limit = field.dataset.megabytes;
  if (!limit) return;
  const bytes = [...field.files].reduce((sum, file) => sum + file.size, 0);
  field.setCustomValidity(bytes > limit * 2 ** 20 ? `The limit is ${limit} MB.` : "");
  field.reportValidity();
}

// Before the listener that sends a form with data-press-on="change".
document.addEventListener("change", checkFileSize, { capture: true });
