// Folding a tree and walking it. It is one stop for the Tab key, and the arrow keys move within it.

import { on, onContent } from "./events.js";
import { attempt, fetchPage } from "./requests.js";

const STOPS = ".box, .more";

function makeOnlyStop(stop) {
  for (const each of stop.closest(".tree").querySelectorAll(STOPS)) each.tabIndex = each === stop ? 0 : -1;
}

/** Scrolls the tree's own box, and leaves the page where it is. */
export function centre(box) {
  const canvas = box.closest(".canvas");
  const [inner, outer] = [box.getBoundingClientRect(), canvas.getBoundingClientRect()];
  canvas.scrollBy(Math.max(inner.right + 48 - outer.right, 0), inner.top - outer.top - (outer.height - inner.height) / 2);
}

onContent((part) => {
  const chosen = part.querySelector(".box[aria-current]");
  const stop = chosen ?? part.querySelector(".box");
  if (stop) makeOnlyStop(stop);
  if (chosen) centre(chosen);
});

on("focusin", STOPS, makeOnlyStop);

async function fetchBranches(button, signal) {
  const list = (await fetchPage(button.dataset.branches, signal)).querySelector("ul");
  for (const stop of list.querySelectorAll(STOPS)) stop.tabIndex = -1;
  return list;
}

on("click", ".fold", (button) =>
  attempt(button, async (signal) => {
    const item = button.closest("li");
    const isOpening = button.ariaExpanded === "false";
    const branches = item.querySelector("ul") ?? item.appendChild(await fetchBranches(button, signal));
    branches.hidden = !isOpening;
    button.ariaExpanded = isOpening;
    makeOnlyStop(item.querySelector(".box"));
    if (isOpening) branches.querySelector(".box").scrollIntoView({ block: "nearest", inline: "nearest" });
  }),
);

on("click", ".more", (button) =>
  attempt(button, async (signal) => {
    // A branch on the way to the chosen node is there already, and only moves to its place.
    const items = [...(await fetchBranches(button, signal)).children].map((item) => document.getElementById(item.id) ?? item);
    button.closest("li").replaceWith(...items);
    items[0].querySelector(".box").focus();
  }),
);

on("keydown", ".node", (node, event) => {
  const item = node.parentElement;
  const fold = node.querySelector(".fold");
  const isOpen = fold?.ariaExpanded === "true";
  const focus = (other) => other?.querySelector(STOPS).focus();
  const move = {
    ArrowUp: () => focus(item.previousElementSibling),
    ArrowDown: () => focus(item.nextElementSibling),
    ArrowRight: () => (isOpen ? focus(item.querySelector("li")) : fold?.click()),
    ArrowLeft: () => (isOpen ? fold.click() : focus(item.parentElement.closest("li"))),
    Home: () => focus(item.closest(".tree")),
  }[event.key];
  if (!move || event.altKey || event.metaKey) return;
  event.preventDefault();
  move();
});
