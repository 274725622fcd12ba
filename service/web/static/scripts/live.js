// Following jobs. `data-live` marks a list's row, or the progress of a whole page.

import { fetchPage, showBanner } from "./requests.js";
import { swap } from "./swap.js";

const PAUSE_MS = 1000;
const PATIENCE_MS = 30_000;

async function refresh() {
  const address = location.href;
  const page = await fetchPage(address, AbortSignal.timeout(PATIENCE_MS));
  if (address !== location.href) return; // the list was searched meanwhile
  showBanner("");
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (part.dataset.live === "page" && !fresh) return location.reload();
    if (fresh) swap(part, fresh);
    else stopFollowing(part, "no longer in this list");
  }
}

function stopFollowing(part, status) {
  part.querySelector(".status").textContent = status;
  delete part.dataset.live;
}

function explain(error) {
  if (error.status === 404) return location.reload(); // the page then says that its job was deleted
  const cause = error.status ? error.message : "The service cannot be reached.";
  showBanner(`${cause} This page keeps trying.`);
  for (const status of document.querySelectorAll("[data-live] .status")) status.textContent = "Status unknown";
}

async function follow() {
  if (!document.hidden && document.querySelector("[data-live]")) await refresh().catch(explain);
  setTimeout(follow, PAUSE_MS);
}

setTimeout(follow, PAUSE_MS / 2);
