// The deck's keys, and its guard against a double click, whose second half would answer the next card unread.

const answers = document.querySelector(".deck-answers");

answers?.addEventListener("click", (event) => {
  if (event.detail > 1) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, select, textarea");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  [...(answers?.elements ?? [])].find((button) => button.ariaKeyShortcuts === event.key)?.click();
});
