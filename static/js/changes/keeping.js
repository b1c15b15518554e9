// What the person was doing in a part of the page outlasts its replacement: open folds, typed text, scrolling and focus.
// htmx itself gives the focus back to an element that has an id.

const TYPED_FIELDS = "textarea[id], input[id][data-draft], input[id][type=search]:focus";
const SCROLLERS = ".strip";

/** Buttons that do the same to different films, such as every "Like". */
function buttonsLike(button, region) {
  const label = (one) => one.title || one.textContent.trim();
  return [...region.querySelectorAll("button")].filter((one) => label(one) === label(button));
}

/** Note the state of `regions`, and return a function that gives it to their replacements. */
export function keepState(regions) {
  const within = (selector, roots) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const openFolds = within("details[id][open]", regions);
  const typedFields = within(TYPED_FIELDS, regions).filter((field) => field.value !== field.defaultValue);
  // Rows may come and go, so one that has an id is known by that.
  const nameOf = (scroller, index) => scroller.id || index;
  const scrolled = new Map(within(SCROLLERS, regions).map((one, index) => [nameOf(one, index), one.scrollLeft]));
  const focused = document.activeElement;
  const focusedRegion = regions.find((region) => region.contains(focused));
  const place = focusedRegion ? buttonsLike(focused, focusedRegion).indexOf(focused) : -1;

  return () => {
    const replacement = (old) => document.getElementById(old.id);
    for (const fold of openFolds) replacement(fold)?.setAttribute("open", "");
    for (const field of typedFields) {
      const { value, selectionStart, selectionEnd } = field;
      Object.assign(replacement(field) ?? {}, { value, selectionStart, selectionEnd });
    }
    const replaced = regions.map(replacement).filter(Boolean);
    within(SCROLLERS, replaced).forEach((one, index) => (one.scrollLeft = scrolled.get(nameOf(one, index)) ?? 0));
    if (focusedRegion && !focused.isConnected) {
      const region = replacement(focusedRegion);
      const fallback = replaced.find((one) => one.hasAttribute("tabindex"));
      (replacement(focused) ?? buttonsLike(focused, region)[place] ?? fallback)?.focus({ preventScroll: true });
    }
  };
}
