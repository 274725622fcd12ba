// Sending forms. A refusal then leaves the form as it was filled in, with its file.
//
// `data-swap`, on a form or its button, names the parts of the page that the answer replaces.
// `data-download` marks a form whose answer is a file. Any other form stores something, and leads to another page.
// `data-auto` sends the form when a field inside it changes.

import { on } from "./events.js";
import { clearProblem, showProblem } from "./problems.js";
import { attempt, fetchPage, parse, refusal, request } from "./requests.js";
import { swap } from "./swap.js";

// A second click must not store a thing twice, even while the next page loads.
const storing = new Set();
addEventListener("pageshow", () => storing.clear());

/** As if by its first button, which is the one that stores nothing. */
export function send(form) {
  form.requestSubmit(form.querySelector("button"));
}

/** A browser will not read a file that has changed since it was chosen. */
async function checkFile(form) {
  const field = form.querySelector("[type=file]");
  try {
    await field?.files[0]?.slice(0, 1).arrayBuffer();
  } catch {
    field.value = "";
    throw Object.assign(new Error("The file has changed since you chose it. Choose it again."), { fields: "file" });
  }
}

async function download(answer, form) {
  const link = document.createElement("a");
  link.download = answer.headers.get("Content-Disposition").split('"')[1];
  link.href = URL.createObjectURL(await answer.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  const note = form.querySelector(".done");
  note.textContent = `Done. Your download is ${link.download}.`;
  note.scrollIntoView({ block: "nearest" });
}

function swapParts(ids, page) {
  for (const id of ids) {
    const [part, fresh] = [document.getElementById(id), page.getElementById(id)];
    if (part && fresh) swap(part, fresh);
  }
}

/** A screen reader hears a result's verdict. On a phone, the result is also brought into view. */
function announce(ids) {
  const verdict = document.getElementById(ids[0])?.querySelector(".verdict");
  if (!verdict) return;
  document.getElementById("announcement").textContent = verdict.textContent;
  if (document.activeElement.matches("button")) verdict.scrollIntoView({ block: "nearest" });
}

/** Sends the form by GET, and gives the page the same address. A list starts again from its first page. */
async function ask(form, fields, ids, signal) {
  const isKept = ([name]) => name !== "cursor" && !form.elements.namedItem(name);
  const others = [...new URLSearchParams(location.search)].filter(isKept);
  const query = new URLSearchParams([...others, ...fields].filter(([, value]) => value));
  const address = `${location.pathname}?${query}`;
  const page = await fetchPage(address, signal);
  history.replaceState(null, "", address);
  swapParts(ids, page);
}

async function post(form, address, fields, ids, signal) {
  await checkFile(form);
  const answer = await request(address, { method: "POST", body: fields, signal });
  if (answer.redirected) return location.assign(answer.url);
  if (answer.ok && "download" in form.dataset) return download(answer, form);
  const page = await parse(answer);
  const error = answer.ok ? null : refusal(answer, page);
  const isFirstResult = ids.length && !document.getElementById(ids[0]).childElementCount;
  swapParts(ids, page);
  if (isFirstResult) (form.querySelector("#check") ?? form).scrollIntoView();
  if (error) throw error;
  announce(ids);
}

on("submit", "form", (form, event) => {
  const button = event.submitter;
  const ids = (button?.dataset.swap ?? form.dataset.swap)?.split(" ") ?? [];
  if (form.method === "get" && !ids.length) return;
  event.preventDefault();
  if (storing.has(form)) return;
  if (!ids.length && !("download" in form.dataset)) storing.add(form);

  const fields = new FormData(form, button);
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  clearProblem(form);
  const action = (signal) => (form.method === "get" ? ask(form, fields, ids, signal) : post(form, address, fields, ids, signal));
  attempt(form, action, (error) => {
    storing.delete(form);
    showProblem(form, error);
  });
});

on("change", "[data-auto]", (group) => send(group.closest("form")));
on("input", "[data-auto] [type=search]", (field) => send(field.form));
