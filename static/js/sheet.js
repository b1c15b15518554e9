// On a phone, a <details class="sheet"> opens over the lower part of the screen. This script brings the results up
// behind it, so that they change in view, and lets Escape close it. The sheet works without the script too.

const isOpenSheet = (element) => element?.matches(".sheet[open]") && getComputedStyle(element).position === "fixed";

document.addEventListener(
  "toggle",
  ({ target }) => isOpenSheet(target) && document.querySelector("#results")?.scrollIntoView(),
  { capture: true },
);

document.addEventListener("keydown", ({ key }) => {
  const sheet = document.querySelector(".sheet[open]");
  if (key !== "Escape" || !isOpenSheet(sheet) || document.querySelector("dialog[open]")) return;
  sheet.open = false;
  sheet.querySelector("summary").focus();
});
