// The files of this folder are injected together, and share one scope that the page cannot see.
// This one gives elements their ids, and walks through shadow roots.

/** @type {WeakMap<Element, string>} */
const idsByElement = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const elementsById = new Map();
const collected = new FinalizationRegistry((/** @type {string} */ id) => elementsById.delete(id));
let lastElementNumber = 0;

/** A refusal. The worker has the words for its code. */
class PageFault extends Error {
  /** @param {import("../worker/faults.js").Kind} kind */
  constructor(kind, detail = "") {
    super(detail);
    this.kind = kind;
  }
}

/** @param {Element} element */
function idOf(element) {
  let id = idsByElement.get(element);
  if (!id) {
    id = `${documentTag}${++lastElementNumber}`;
    idsByElement.set(element, id);
    elementsById.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

/** @param {string} id */
function elementOf(id) {
  const element = elementsById.get(id)?.deref();
  if (!element?.isConnected) throw new PageFault("stale", id);
  return element;
}

/**
 * The children that are drawn: a shadow root's in place of its host's, and a slot's assigned ones.
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
function drawnChildren(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length) {
    return element.assignedNodes();
  }
  const children = [];
  for (let node = (element.shadowRoot ?? element).firstChild; node; node = node.nextSibling) {
    children.push(node);
  }
  return children;
}

/** @param {Element} element */
function drawnParent(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/**
 * The element and all that it is drawn within.
 * @param {Element} element
 */
function lineage(element) {
  const all = [];
  for (let at = /** @type {Element | null} */ (element); at; at = drawnParent(at)) all.push(at);
  return all;
}

/**
 * A closed root is never read, but a frame or a password inside one must still be noticed.
 * @param {Element} element
 * @returns {ShadowRoot | null}
 */
function anyShadowRoot(element) {
  return element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null;
}

/**
 * @param {(element: Element) => ShadowRoot | null} rootOf
 * @param {ParentNode} within
 * @returns {Generator<Element>}
 */
function* allElements(rootOf = (element) => element.shadowRoot, within = document) {
  for (const element of within.querySelectorAll("*")) {
    if (element === overlay) continue;
    yield element;
    const root = rootOf(element);
    if (root) yield* allElements(rootOf, root);
  }
}

/** @param {Element} element */
function isShown(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

/** @param {Element} element */
function boxesOf(element) {
  return [...element.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
}

/** @param {Element} element */
function isVisible(element) {
  return isShown(element) && boxesOf(element).length > 0;
}

/** @param {Element} element */
function isDisabled(element) {
  return (
    element.matches(":disabled") || element.closest('[aria-disabled="true"], [inert]') !== null
  );
}

/** @param {Element} element */
function isFrame(element) {
  return /^(iframe|frame|object|embed|fencedframe)$/.test(element.localName);
}

/**
 * @param {Element} frame
 * @returns {FrameRef}
 */
function frameRef(frame) {
  const { contentWindow, src } = /** @type {HTMLIFrameElement} */ (frame);
  return { id: idOf(frame), index: indexAmongFrames(window, contentWindow), src };
}

/**
 * @param {Window} outer
 * @param {Window | null} inner
 */
function indexAmongFrames(outer, inner) {
  for (let index = 0; index < outer.length; index++) {
    if (outer[index] === inner) return index;
  }
  return -1;
}
