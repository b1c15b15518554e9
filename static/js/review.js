// The keys of the review queue. Each presses a button of the page, and changes/ does the sending.
//
// Keys that are typed while an answer is on its way wait their turn, so that none lands on the wrong suggestion.

import { showAlert } from "./changes/alerts.js";
import { recordView } from "./changes/history.js";
import { inTurn, isBusy } from "./changes/queue.js";

const ANSWERS = { c: "close", r: "creative", x: "no" };
const STEPS = { j: 1, arrowdown: 1, k: -1, arrowup: -1 };
const OTHER_KEYS = ["s", "n", "m", "u"];

const waitingKeys = [];
let reviewedFilm;
// The unsaved sentences that the editor was last warned of.
let warnedOf;

const review = () => document.querySelector("#review");
const suggestions = () => [...review().querySelectorAll(".suggestion")];
const current = () => review().querySelector(".suggestion[aria-current]");
const isSentence = (element) => element.matches("#review [name=reason]");

/** With no suggestion, the focus goes to "Next film". */
function goTo(suggestion) {
  markCurrent(suggestion);
  (suggestion ?? review().querySelector("[data-key=n]"))?.focus({ preventScroll: true });
  (suggestion ?? suggestions().at(-1))?.scrollIntoView({ block: "nearest" });
}

function markCurrent(suggestion) {
  current()?.removeAttribute("aria-current");
  suggestion?.setAttribute("aria-current", "true");
}

function step(by) {
  const all = suggestions();
  const position = current() ? all.indexOf(current()) : all.length;
  goTo(all[Math.max(position + by, 0)]);
}

function command(key) {
  if (key in STEPS) step(STEPS[key]);
  else if (key in ANSWERS) current()?.querySelector(`[aria-pressed][value=${ANSWERS[key]}]`).click();
  else if (key === "s") (current() ?? suggestions().at(-1))?.querySelector("[name=reason]").focus();
  else if (OTHER_KEYS.includes(key)) review().querySelector(`[data-key=${key}]`)?.click();
}

/** Do for a key that had to wait what the browser would have done. */
function typeInto(field, key) {
  if (key === "Enter") field.form.querySelector("button").click();
  else if (key === "Escape") goTo(current());
  else if (key === "Backspace") field.value = field.value.slice(0, -1);
  else if (key.length === 1) field.value += key;
}

async function playWaitingKeys() {
  while (waitingKeys.length) {
    if (isBusy()) {
      await inTurn(() => {});
      // After a refusal or a failure, the page is not where the later keys expected it to be.
      if (document.querySelector("#alerts .toast")) waitingKeys.length = 0;
    } else if (isSentence(document.activeElement)) {
      typeInto(document.activeElement, waitingKeys.shift());
    } else {
      const key = waitingKeys.shift().toLowerCase();
      // With no suggestion to write for, the sentence's letters must not be taken for answers.
      if (key === "s" && !suggestions().length) waitingKeys.length = 0;
      command(key);
    }
  }
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !review()) return;
  const key = event.key.toLowerCase();
  const isAhead = waitingKeys.length > 0 || isBusy();
  if (isSentence(event.target) && !isAhead) {
    if (key === "escape") goTo(current());
    return;
  }
  if (event.target.matches("input, textarea, select") && !isSentence(event.target)) return;
  const isCommand = key in ANSWERS || key in STEPS || OTHER_KEYS.includes(key);
  if (!isCommand && (!isAhead || key === "tab")) return;
  event.preventDefault();
  // A key that is held down may move, but answers only once.
  if (event.repeat && !(key in STEPS)) return;
  if (waitingKeys.push(event.key) === 1) playWaitingKeys();
});

document.addEventListener("focusin", ({ target }) => {
  const suggestion = target.closest(".suggestion");
  if (suggestion) markCurrent(suggestion);
});

function unsavedSentences() {
  const words = (text) => text.trim().replace(/\s+/g, " ");
  const fields = review().querySelectorAll(".suggestion:not([data-answer=no]) form:not(.sending) [name=reason]");
  return [...fields].filter(({ value, defaultValue }) => words(value) && words(value) !== words(defaultValue));
}

// "Next film" and "More suggestions" take the rows away, so the first press stops at a sentence that is not saved.
document.addEventListener("click", (event) => {
  const control = event.target.closest("#review :is([data-key=n], [data-key=m])");
  const unsaved = control ? unsavedSentences() : [];
  const sentences = JSON.stringify(unsaved.map(({ id, value }) => [id, value]));
  if (!unsaved.length || sentences === warnedOf) return;
  event.preventDefault();
  warnedOf = sentences;
  waitingKeys.length = 0;
  const suggestion = unsaved[0].closest(".suggestion");
  goTo(suggestion);
  showAlert(
    `Your sentence for ${suggestion.querySelector(".suggestion-text a").textContent} is not saved. ` +
      `Choose Close or Creative to save it, or “${control.textContent}” again to drop it.`,
  );
});

function show() {
  const { address, reviewed } = review().dataset;
  const isAnotherFilm = reviewedFilm !== undefined && reviewed !== reviewedFilm;
  if (address) recordView({ address }, { newEntry: isAnotherFilm });
  if (isAnotherFilm && review().getBoundingClientRect().top < 0) review().scrollIntoView();
  reviewedFilm = reviewed;
  // Not `current()`: htmx has given the focus back to the last sentence's field, and that has marked its row.
  goTo(review().querySelector(".suggestion[data-start]"));
}

document.addEventListener("recex:replaced", show);
show();
