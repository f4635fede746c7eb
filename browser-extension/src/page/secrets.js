// Which fields hold a password. One stays secret after a "show password" button has changed its
// type, or has moved its text to a new field.

const SECRET_HINT = /passw|passphrase|passcode|pwd|one-time-code|cc-csc/i;
const MAX_REMEMBERED_SECRETS = 100;
/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** @type {Set<string>} */
const secretValues = new Set();
/**
 * Fields that a caller can fill. Comparing their text with a secret would confirm a guess at it.
 * @type {WeakSet<Element>}
 */
const typedInto = new WeakSet();

/** @param {Element} field */
function isSecret(field) {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return false;
  const secret =
    secretFields.has(field) ||
    field.type === "password" ||
    (secretValues.has(field.value) && !typedInto.has(field)) ||
    SECRET_HINT.test(`${field.autocomplete} ${field.name} ${field.id}`) ||
    getComputedStyle(field).getPropertyValue("-webkit-text-security") !== "none";
  if (secret && isTextField(field)) {
    secretFields.add(field);
    if (field.value && secretValues.size < MAX_REMEMBERED_SECRETS) secretValues.add(field.value);
  }
  return secret;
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
