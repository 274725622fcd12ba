// A refusal or a note is shown beside the fields that it names, and they are marked.

import { onContent } from "./events.js";
import { showBanner } from "./requests.js";

function findFields(root, names = "") {
  const wanted = names.split(" ");
  const fields = [...root.querySelectorAll("[name]")].filter((field) => wanted.includes(field.name));
  for (const field of fields) field.closest("details")?.setAttribute("open", "");
  return fields;
}

export function clearProblem(form) {
  form.querySelector(".problem")?.replaceChildren();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
}

export function showProblem(form, error) {
  const alert = form.querySelector(".problem");
  if (!alert) return showBanner(error.message);
  const fields = findFields(form, error.fields);
  for (const field of fields) field.ariaInvalid = "true";
  alert.textContent = error.message;
  // The message comes last, so it is in view even if both do not fit.
  fields[0]?.scrollIntoView({ block: "nearest" });
  alert.scrollIntoView({ block: "nearest" });
}

export function markNotedFields() {
  const main = document.querySelector("main");
  for (const field of main.querySelectorAll(".marked:not([name=column])")) field.classList.remove("marked");
  for (const note of main.querySelectorAll(".notice[data-fields]")) {
    for (const field of findFields(main, note.dataset.fields)) field.classList.add("marked");
  }
}

onContent(markNotedFields);
