// Asking the server, and showing that something is under way or has gone wrong.

const pending = new WeakMap();

export async function request(address, options) {
  // An address that the user opened with a key in it cannot be fetched as it is.
  const { pathname, search } = new URL(address, location.href);
  try {
    return await fetch(location.origin + pathname + search, { headers: { Accept: "text/html" }, ...options });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The service cannot be reached. Check the connection and try again.");
  }
}

export async function parse(answer) {
  return new DOMParser().parseFromString(await answer.text(), "text/html");
}

/** The Error for an answer that is a refusal, with the fields that it names. */
export function refusal(answer, page) {
  const problem = page.querySelector(".problem:not(:empty)");
  const error = new Error(problem?.textContent ?? `The service answered ${answer.status}. Try again shortly.`);
  return Object.assign(error, { status: answer.status, fields: problem?.dataset.fields });
}

export async function fetchPage(address, signal) {
  const answer = await request(address, { signal });
  const page = await parse(answer);
  if (!answer.ok) throw refusal(answer, page);
  return page;
}

export function showBanner(message) {
  const banner = document.getElementById("banner");
  if (banner.textContent !== message) banner.textContent = message;
}

export function abandon(element) {
  pending.get(element)?.abort();
}

/** Runs `action` with the element marked busy. Only the latest action of an element gets to finish. */
export async function attempt(element, action, fail = (error) => showBanner(error.message)) {
  abandon(element);
  const controller = new AbortController();
  pending.set(element, controller);
  element.ariaBusy = "true";
  try {
    await action(controller.signal);
    showBanner("");
  } catch (error) {
    if (!controller.signal.aborted) fail(error);
  } finally {
    if (pending.get(element) === controller) element.ariaBusy = null;
  }
}

// The next page may take a while too.
addEventListener("beforeunload", () => document.body.classList.add("leaving"));
addEventListener("pageshow", () => document.body.classList.remove("leaving"));
