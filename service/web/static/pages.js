// The pages come whole from the server. This sends their forms to the API, and swaps in fresh parts.

/** The answer to a request, or an Error that holds the service's own explanation. */
async function request(path, options) {
  const answer = await fetch(new URL(path, location.origin), options).catch(() => {
    throw new Error("The service cannot be reached. Check the connection and try again.");
  });
  if (answer.ok) return answer;
  const problem = await answer.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The service answered ${answer.status}. Reload the page to see why.`);
}

async function fetchPage(path) {
  return new DOMParser().parseFromString(await (await request(path)).text(), "text/html");
}

/** Runs an action with its element marked busy, and shows any failure in the element's alert. */
async function attempt(element, action) {
  if (element.ariaBusy === "true") return;
  const alert = element.closest(":has(> .problem)").querySelector(":scope > .problem");
  alert.textContent = "";
  element.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    alert.textContent = error.message;
  } finally {
    element.ariaBusy = "false";
  }
}

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

// Forms

/** A form as JSON. The field `a.b` nests, and checkboxes make a list. */
function toJson(form) {
  const body = {};
  for (const field of form.elements) {
    if (!field.name || !field.value) continue;
    const [outer, inner] = field.name.split(".");
    const value = field.type === "number" ? field.valueAsNumber : field.value;
    if (field.type === "checkbox" || "list" in field.dataset) {
      body[outer] ??= [];
      if (field.checked || field.type !== "checkbox") body[outer].push(value);
    } else if (inner) (body[outer] ??= {})[inner] = value;
    else body[outer] = value;
  }
  return JSON.stringify(body);
}

on("submit", "form[data-api]", (form, event) => {
  event.preventDefault();
  attempt(form, async () => {
    const headers = { "Content-Type": "application/json", Prefer: "wait=1" };
    const answer = await request(form.dataset.api, { method: "POST", headers, body: toJson(form) });
    location.assign(form.dataset.then + (await answer.json()).id);
  });
});

on("submit", "#calculator", (form, event) => {
  event.preventDefault();
  attempt(form, async () => {
    const { table, file, precision, ...given } = Object.fromEntries(new FormData(form));
    if (!file.name && !table.trim()) throw new Error("Paste a table, choose a file or pick an example first.");
    const body = new FormData();
    body.append("file", file.name ? file : new File([table], "pasted"));
    if (!file.name) given.name ||= "Pasted table";
    const query = new URLSearchParams(Object.entries(given).filter(([, value]) => value));
    const answer = await request(`/v1/datasets?${query}`, { method: "POST", body });
    location.assign(`/datasets/${(await answer.json()).id}?precision=${precision}`);
  });
});

// The table comes from the text or from the file, whichever was given last.
on("input", "#calculator textarea", (text) => (text.form.elements.file.value = ""));
on("change", "#calculator [type=file]", (file) => (file.form.elements.table.value = ""));
on("dragleave", "#calculator", (form) => form.classList.remove("dropping"));
on("dragover", "#calculator", (form, event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dropping");
});
on("drop", "#calculator", (form, event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  form.classList.remove("dropping");
  form.elements.table.value = "";
  form.elements.file.files = event.dataTransfer.files;
  form.requestSubmit();
});

on("change", "#precision", (select) =>
  attempt(select, async () => {
    const path = `${location.pathname}?precision=${select.value}`;
    const page = await fetchPage(path);
    for (const part of document.querySelectorAll("[data-rounded]")) {
      part.replaceChildren(...page.getElementById(part.id).childNodes);
    }
    history.replaceState(null, "", path);
  }),
);

on("click", "[data-copy]", (link, event) => {
  if (!navigator.clipboard) return; // plain HTTP has none, and the link then opens itself
  event.preventDefault();
  attempt(link, async () => {
    await navigator.clipboard.writeText(link.href);
    link.textContent = "Copied";
  });
});

// The tree

async function fetchBranches(button) {
  return (await fetchPage(button.dataset.branches)).querySelector("ul");
}

on("click", ".fold", (button) =>
  attempt(button, async () => {
    const item = button.closest("li");
    const opening = button.ariaExpanded === "false";
    const branches = item.querySelector("ul") ?? item.appendChild(await fetchBranches(button));
    branches.hidden = !opening;
    button.ariaExpanded = opening;
    if (opening) branches.querySelector(".box").scrollIntoView({ block: "nearest", inline: "nearest" });
  }),
);

on("click", ".more", (button) =>
  attempt(button, async () => {
    const items = [...(await fetchBranches(button)).children];
    button.closest("li").replaceWith(...items);
    items[0].querySelector(".box").focus();
  }),
);

// Where the panel has room beside the tree it shows the node. Elsewhere the link opens the node's page.
on("click", ".box", (link, event) => {
  if (!matchMedia("(min-width: 62rem)").matches || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  document.querySelector(".box[aria-current]")?.removeAttribute("aria-current");
  link.ariaCurrent = "true";
  attempt(link, async () => {
    const page = await fetchPage(link.href);
    if (!link.ariaCurrent) return;
    document.querySelector(".panel").replaceChildren(page.querySelector("template").content);
    link.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
});

on("click", ".close", (button) => {
  const link = document.querySelector(".box[aria-current]");
  button.closest(".panel").replaceChildren();
  link.removeAttribute("aria-current");
  link.focus();
});

on("keydown", ".node", (node, event) => {
  const item = node.parentElement;
  const fold = node.querySelector(".fold");
  const isOpen = fold?.ariaExpanded === "true";
  const focus = (other) => other?.querySelector(".box, .more").focus();
  const move = {
    ArrowUp: () => focus(item.previousElementSibling),
    ArrowDown: () => focus(item.nextElementSibling),
    ArrowRight: () => (isOpen ? focus(item.querySelector("li")) : fold?.click()),
    ArrowLeft: () => (isOpen ? fold.click() : focus(item.parentElement.closest("li"))),
  }[event.key];
  if (!move || event.altKey || event.metaKey) return;
  event.preventDefault();
  move();
});

// Progress

async function refresh() {
  const parts = document.querySelectorAll("[data-live]");
  if (!parts.length) return;
  const page = document.hidden ? null : await fetchPage(location.href).catch(() => null);
  for (const part of page ? parts : []) {
    const fresh = page.getElementById(part.id);
    if (part.dataset.live === "page" && !fresh?.dataset.live) return location.reload();
    if (fresh) part.replaceWith(fresh);
  }
  setTimeout(refresh, 1000);
}
setTimeout(refresh, 500);
