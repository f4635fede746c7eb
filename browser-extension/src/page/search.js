// Finds elements, and tests what a caller waits for.

/** @param {string | undefined} selector */
function checkSelector(selector) {
  try {
    if (selector) document.createElement("p").matches(selector);
  } catch {
    throw new PageFault("selector");
  }
  if (selector && testsSecret(selector)) throw new PageFault("secret");
}

/**
 * @param {Query} query
 * @param {number} limit
 */
function findElements({ text, role, selector, visible_only }, limit) {
  checkSelector(selector);
  const wanted = text && tidy(text).toLowerCase();
  const found = [];
  for (const element of allElements()) {
    if (found.length === limit) break;
    if (
      !/^(head|meta|script|style|template|noscript|title)$/.test(element.localName) &&
      (!selector || element.matches(selector)) &&
      (!role || roleOf(element) === role.toLowerCase()) &&
      (!visible_only || isVisible(element)) &&
      (!wanted ||
        wordsOf(element, Boolean(role || selector))
          .toLowerCase()
          .includes(wanted))
    ) {
      found.push(stateOf(element));
    }
  }
  return found;
}

/**
 * Unless the search is narrowed, a container is not found by the text of all that it holds.
 * @param {Element} element
 * @param {boolean} narrowed
 */
function wordsOf(element, narrowed) {
  const role = roleOf(element);
  if (FIELD_ROLES.has(role)) return nameOf(element, role);
  if (narrowed || CONTROL_ROLES.has(role) || role === "heading") {
    return `${nameOf(element, role)}\n${tidy(contentOf(element))}`;
  }
  const own = [...drawnChildren(element)].map((child) => (child instanceof Text ? child.data : ""));
  return `${givenName(element)}\n${tidy(own.join(""))}`;
}

/**
 * Which of the things that an expectation names are in this document.
 * @param {Expectation} expectation
 */
function sightings({ text, text_gone, selector }) {
  checkSelector(selector);
  const parts = text || text_gone ? new View("text").parts : [];
  const shown = tidy(parts.filter((part) => typeof part === "string").join(" ")).toLowerCase();
  return {
    text: Boolean(text && shown.includes(tidy(text).toLowerCase())),
    text_gone: Boolean(text_gone && shown.includes(tidy(text_gone).toLowerCase())),
    selector: Boolean(selector && findElements({ selector, visible_only: true }, 1).length),
  };
}
