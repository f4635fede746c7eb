// Runs in every page from its start, as the person may reveal a password long before an assistant
// first looks. It only notes which fields have been password fields, and sends nothing anywhere.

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

  // The observer sees neither into shadow roots nor a field that is replaced by another.
  /** @param {Event} event */
  const noteTouched = (event) => {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement && target.type === "password") note(target);
    if (event.type === "click" && target instanceof Element) {
      const root = /** @type {ParentNode} */ (target.getRootNode());
      root.querySelectorAll("input[type=password]").forEach(note);
    }
  };
  for (const type of ["focusin", "input", "click"]) {
    addEventListener(type, noteTouched, { capture: true, passive: true });
  }
}
