// The chosen node, which the address holds. Where there is room it is shown beside the tree, and elsewhere on its own page.

import { on } from "./events.js";
import { abandon, attempt, fetchPage } from "./requests.js";
import { centre } from "./tree.js";

const panel = document.querySelector(".panel");
const hasRoom = matchMedia("(min-width: 62rem)");
const chosenBox = () => document.querySelector(".explorer .box[aria-current]");

function choose(box) {
  chosenBox()?.removeAttribute("aria-current");
  for (const item of document.querySelectorAll(".on-path")) item.classList.remove("on-path");
  const address = new URL(location.href);
  address.hash = "";
  address.searchParams.delete("node");
  if (box) {
    box.ariaCurrent = "true";
    address.searchParams.set("node", box.dataset.node);
  }
  for (let item = box?.closest("li"); item; item = item.parentElement.closest("li")) item.classList.add("on-path");
  history.replaceState(null, "", address);
}

function show(box) {
  return attempt(panel, async (signal) => {
    const page = await fetchPage(`${box.pathname}/panel`, signal);
    panel.replaceChildren(...page.querySelector(".panel").children);
    panel.scrollTop = 0;
    panel.parentElement.scrollIntoView({ block: "nearest" });
    box.scrollIntoView({ block: "nearest", inline: "nearest" });
    document.getElementById("announcement").textContent = panel.firstElementChild.innerText;
  });
}

function close() {
  const box = chosenBox();
  if (!box) return;
  abandon(panel);
  panel.replaceChildren();
  choose(null);
  box.focus();
}

on("click", ".explorer .box", (box, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  choose(box);
  if (!hasRoom.matches) return;
  event.preventDefault();
  show(box);
});

on("click", ".close-panel", close);
on("keydown", "body", (_, event) => event.key === "Escape" && close());

const box = chosenBox();
if (box) {
  // The browser would put the page back where it was, which may be far from the node.
  history.scrollRestoration = "manual";
  panel.parentElement.scrollIntoView();
  box.focus({ preventScroll: true });
  if (hasRoom.matches) show(box).then(() => centre(box));
}
