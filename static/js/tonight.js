// A member's home page: it tells the site the local time, closes the lists of choices, and takes a dropped file.

const YEAR_SECONDS = 365 * 24 * 60 * 60;

// The picks change at five in the morning by this clock, and so never in the middle of an evening.
document.cookie = `recex_utc_offset=${-new Date().getTimezoneOffset()}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;

const openChoice = () => document.querySelector("details.choice[open]");

document.addEventListener("click", ({ target }) => {
  if (!target.closest("details.choice")) openChoice()?.removeAttribute("open");
});

document.addEventListener("keydown", ({ key }) => {
  const choice = openChoice();
  if (key !== "Escape" || !choice) return;
  choice.open = false;
  choice.querySelector("summary").focus();
});

// A file may be dropped anywhere on the page. One that missed the field would otherwise open in place of the site.
function fieldFor({ dataTransfer }) {
  return dataTransfer.types.includes("Files") ? document.querySelector(".drop-zone input") : null;
}

addEventListener("dragover", (event) => {
  const field = fieldFor(event);
  if (!field) return;
  event.preventDefault();
  field.parentElement.classList.add("is-ready");
});

addEventListener("dragleave", (event) => fieldFor(event)?.parentElement.classList.remove("is-ready"));

addEventListener("drop", (event) => {
  const field = fieldFor(event);
  if (!field) return;
  event.preventDefault();
  field.parentElement.classList.remove("is-ready");
  field.files = event.dataTransfer.files;
  field.dispatchEvent(new Event("change", { bubbles: true }));
});
