// Dropping a file, and pasting a table. A page has one field for a file at most.

import { on } from "./events.js";
import { send } from "./forms.js";
import { clearProblem, markNotedFields } from "./problems.js";
import { abandon } from "./requests.js";

const fileField = document.querySelector("[type=file]");

/** What was chosen for, or found in, the table before must not stay with the next. */
function startAfresh(form) {
  abandon(form);
  clearProblem(form);
  for (const field of form.querySelectorAll(".reading [name]")) field.value = "";
  for (const result of document.querySelectorAll("#preview, #drift, .done")) result.replaceChildren();
  markNotedFields();
}

on("change", "[type=file]", ({ form, files }) => {
  startAfresh(form);
  for (const other of form.querySelectorAll("[name=table], [name=dataset_id]")) other.value = "";
  if (files.length && "sendFile" in form.dataset) send(form);
});

on("input", "[name=table]", ({ form }, event) => {
  startAfresh(form);
  fileField.value = "";
  if (event.inputType === "insertFromPaste") send(form);
});

on("change", "[name=dataset_id]", () => {
  if (fileField) fileField.value = "";
});

function onFileDrag(type, handle) {
  document.addEventListener(type, (event) => {
    if (!fileField || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    handle?.(event.dataTransfer.files);
  });
}

onFileDrag("dragover");
onFileDrag("dragleave");
onFileDrag("drop", (files) => {
  fileField.files = files;
  fileField.dispatchEvent(new Event("change", { bubbles: true }));
});
