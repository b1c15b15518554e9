// The film picker by keyboard: arrows walk the suggestions, Enter takes one, Escape closes the list.

import { Refusal, showFailure } from "./requests.js";

const choicesIn = (picker) => [...picker.querySelectorAll(".suggestions a, .suggestions button")];
const close = (picker) => picker.querySelector("#suggestions").replaceChildren();

document.addEventListener("keydown", (event) => {
  const picker = event.target.closest(".picker");
  if (!picker || event.isComposing) return;
  const input = picker.querySelector("input[type=search]");
  const stops = [input, ...choicesIn(picker)];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  } else if (event.key === "Escape") {
    event.preventDefault();
    input.focus();
    close(picker);
  } else if (event.key === "Enter" && event.target === input) {
    event.preventDefault();
    input.dataset.takeFirst = "yes";
    takeFirst(picker);
  } else if (event.key === "Backspace" || (event.key.length === 1 && event.key !== " ")) {
    input.focus();
  }
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, ({ target }) => target.closest(".picker") && showFailure(new Refusal("The search did not answer.")));
}

// Enter may come before the suggestions for the last letters do, and must not take an older one.
function takeFirst(picker) {
  const input = picker.querySelector("input[type=search]");
  if (input.dataset.takeFirst && picker.querySelector(".suggestions")?.dataset.text === input.value.trim()) {
    delete input.dataset.takeFirst;
    choicesIn(picker)[0]?.click();
  }
}

document.addEventListener("input", (event) => delete event.target.dataset.takeFirst);
document.addEventListener("htmx:afterSettle", () => document.querySelectorAll(".picker").forEach(takeFirst));
document.addEventListener("click", (event) => {
  for (const picker of document.querySelectorAll(".picker")) if (!picker.contains(event.target)) close(picker);
});

// A choice that changes the page in place leaves the box ready for the next film.
document.addEventListener("submit", ({ submitter }) => {
  const picker = submitter?.closest(".picker");
  if (!picker) return;
  const input = picker.querySelector("input[type=search]");
  input.value = "";
  input.focus();
  setTimeout(() => close(picker));
});
