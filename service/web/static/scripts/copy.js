// A link that copies its own address.

import { on } from "./events.js";
import { attempt } from "./requests.js";

on("click", "[data-copy]", (link, event) => {
  if (!navigator.clipboard) return; // plain HTTP has none, and the link then opens itself
  event.preventDefault();
  attempt(link, async () => {
    await navigator.clipboard.writeText(link.href);
    link.textContent = "Copied";
  });
});
