// Which fields hold a password. One stays secret after a "show password" button has changed its
// type, or has moved its text to a new field.

const SECRET_HINT = /passw|passphrase|passcode|pwd|one-time-code|cc-csc/i;
/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** @type {Set<string>} */
const secretValues = new Set();
/**
 * Fields that a caller can fill. Comparing their text with a secret would confirm a guess at it.
 * @type {WeakSet<Element>}
 */
const typedInto = new WeakSet();

let secretInAddress = /$^/g;

/** @param {string} pattern the worker's, for what may be a password in this site's addresses */
function withholdInAddresses(pattern) {
  secretInAddress = new RegExp(pattern, "gi");
}

/** @param {string} address */
function shownAddress(address) {
  return address.replace(secretInAddress, "$1$2…");
}

/** @param {Element} field */
function isSecret(field) {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return false;
  notePasswordsAround(field);
  const secret =
    secretFields.has(field) ||
    field.type === "password" ||
    (secretValues.has(field.value) && !typedInto.has(field)) ||
    SECRET_HINT.test(`${field.autocomplete} ${field.name} ${field.id}`) ||
    getComputedStyle(field).getPropertyValue("-webkit-text-security") !== "none";
  if (secret && isTextField(field)) rememberSecret(field);
  return secret;
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function rememberSecret(field) {
  secretFields.add(field);
  // The oldest go first, or a caller could use up the room by typing.
  secretValues.delete(field.value);
  if (field.value) secretValues.add(field.value);
  keepLatest(secretValues);
}

/** @type {Set<Node>} */
const searchedRoots = new Set();

/**
 * The field may show the text of a password field that is hidden, gone or further down.
 * @param {Element} field
 */
function notePasswordsAround(field) {
  const root = /** @type {ParentNode} */ (field.getRootNode());
  if (searchedRoots.has(root)) return;
  searchedRoots.add(root);
  queueMicrotask(() => searchedRoots.delete(root));
  passwordFields.forEach(rememberSecret);
  for (const input of root.querySelectorAll("input")) {
    if (input.type === "password") rememberSecret(input);
  }
}

/**
 * Some pages copy a password into an attribute, where a selector could spell it out.
 * @param {string} selector in which the device has allowed only plain names of attributes
 */
function testsSecret(selector) {
  const names = [...selector.matchAll(/\[\s*([\w-]+)/g)]
    .map(([, name]) => name ?? "")
    .filter((name) => !/^(type|name|id|autocomplete|placeholder)$/i.test(name));
  if (!names.length) return false;
  const elements = [...allElements()];
  const holders = elements.filter(isSecret).flatMap(lineage);
  /** @param {Element} element */
  const tested = (element) => names.map((name) => element.getAttribute(name) ?? "");
  return (
    holders.flatMap(tested).some((value) => secretValues.has(value)) ||
    elements.flatMap(tested).some((value) => shownAddress(value) !== value)
  );
}

/** Runs before any input, which might reveal one. */
function noteSecrets() {
  for (const element of allElements()) isSecret(element);
}

/** @type {(() => void)[]} */
const veils = [];

/**
 * Keeps revealed passwords and all frames but these out of a screenshot.
 * @param {string[]} readableFrames
 */
function veil(readableFrames) {
  for (const element of allElements(anyShadowRoot)) {
    if (isFrame(element) && !readableFrames.includes(idOf(element))) {
      restyle(element, "clip-path", "inset(100%)");
    } else if (isSecret(element)) {
      restyle(element, "-webkit-text-security", "disc");
    }
  }
}

/**
 * @param {Element} element
 * @param {string} property
 * @param {string} value
 */
function restyle(element, property, value) {
  const { style } = /** @type {HTMLElement} */ (element);
  const before = style.cssText;
  style.setProperty("transition", "none", "important");
  style.setProperty(property, value, "important");
  veils.push(() => {
    style.cssText = before;
  });
}

function unveil() {
  for (const undo of veils.splice(0).reverse()) undo();
}
