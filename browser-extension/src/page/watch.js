// Runs in every page from its start, as the person may reveal a password long before an assistant
// first looks. It notes which fields have been password fields, and tells the worker which
// parameters of an address may hold one. No value leaves the page.

/** @param {Set<unknown>} remembered */
function keepLatest(remembered, limit = 100) {
  for (const oldest of remembered) {
    if (remembered.size <= limit) break;
    remembered.delete(oldest);
  }
}

// A tab that is older than the extension gets this file with the others, and any other tab twice.
if (!Object.hasOwn(globalThis, "passwordFields")) {
  globalThis.passwordFields = new Set();
  /** @param {unknown} field */
  const note = (field) => {
    if (!(field instanceof HTMLInputElement)) return;
    passwordFields.add(field);
    keepLatest(passwordFields);
  };
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === "password") note(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  let wasJustTyped = false;

  // The observer sees neither into shadow roots nor a field that is replaced by another.
  /** @param {Event} event */
  const noteTouched = (event) => {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement && target.type === "password") note(target);
    wasJustTyped ||=
      event.type === "input" && passwordFields.has(/** @type {HTMLInputElement} */ (target));
    if (event.type === "click" && target instanceof Element) {
      const root = /** @type {ParentNode} */ (target.getRootNode());
      root.querySelectorAll("input[type=password]").forEach(note);
    }
  };
  for (const type of ["focusin", "input", "click"]) {
    addEventListener(type, noteTouched, { capture: true, passive: true });
  }

  navigation.addEventListener("navigate", ({ destination }) => {
    const { hostname, search, hash } = new URL(destination.url);
    const parameters = (search + hash).match(/(?<=[?&#])[^?&#=]*(?==)/g);
    const holdsPassword = () => {
      document.querySelectorAll("input[type=password]").forEach(note);
      return [...passwordFields].some((field) => field.isConnected && field.value);
    };
    // The page may have emptied or removed its form already. A script outlives its extension.
    if (parameters && (wasJustTyped || holdsPassword()) && chrome.runtime?.id) {
      chrome.runtime.sendMessage({ host: hostname, parameters }).catch(() => {});
    }
    wasJustTyped = false;
  });
}
