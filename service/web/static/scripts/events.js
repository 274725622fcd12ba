/** Handles an event on any element that matches, even one that is swapped in later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** Calls `prepare` with the page now, and with each part that is swapped in. */
export function onContent(prepare) {
  prepare(document.body);
  document.addEventListener("swapped", (event) => prepare(event.target));
}
