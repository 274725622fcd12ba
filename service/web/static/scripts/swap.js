// Replacing a part of the page without losing the reader's place.

import { onContent } from "./events.js";
import { attempt, fetchPage } from "./requests.js";

const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex]";

function twinOf(control, part, fresh) {
  const alike = (root) =>
    [...root.querySelectorAll(CONTROLS)].filter((each) => each.tagName === control.tagName && each.name === control.name);
  return alike(fresh)[alike(part).indexOf(control)];
}

/** Keeps the focus, any text that is being typed, and how far each table is scrolled. */
export function swap(part, fresh) {
  if (part.isEqualNode(fresh)) return;
  const focused = part.contains(document.activeElement) && document.activeElement;
  const twin = focused && twinOf(focused, part, fresh);
  const scrolled = new Map([...part.querySelectorAll(".scroll")].map((box) => [box.ariaLabel, box.scrollLeft]));
  part.replaceWith(fresh);
  for (const box of fresh.querySelectorAll(".scroll")) box.scrollLeft = scrolled.get(box.ariaLabel) ?? 0;
  if (twin?.type === "text") twin.value = focused.value;
  if (twin) twin.focus({ preventScroll: true });
  fresh.dispatchEvent(new Event("swapped", { bubbles: true }));
}

// A part that takes long to work out comes after its page.
onContent(() => {
  for (const part of document.querySelectorAll("[data-load]:not([aria-busy])")) {
    const load = async () => {
      const page = await fetchPage(part.dataset.load);
      if (part.isConnected) swap(part, page.getElementById(part.id));
    };
    attempt(part, load, (error) => {
      part.textContent = error.message;
      delete part.dataset.load;
    });
  }
});
