// Finds where the mouse must go to reach an element, and nothing else.

/**
 * @param {string} id
 * @param {boolean} mustBeEnabled
 */
function usable(id, mustBeEnabled = true) {
  const element = elementOf(id);
  noteSecrets();
  if (!isShown(element) && getComputedStyle(element).display !== "contents") {
    throw new PageFault("hidden", id);
  }
  if (mustBeEnabled && isDisabled(element)) throw new PageFault("disabled", id);
  return element;
}

/**
 * A styled checkbox is often out of sight, and is worked through its label.
 * @param {string} id
 * @param {boolean} mustBeEnabled
 * @returns {Point}
 */
function aim(id, mustBeEnabled) {
  const element = usable(id, mustBeEnabled);
  const targets = [element, ...labelsOf(element)].filter((target) => boxesOf(target).length);
  if (!targets.length) throw new PageFault("boxless", id);
  for (const target of targets) {
    for (const block of /** @type {const} */ (["nearest", "center"])) {
      target.scrollIntoView({ block, inline: block, behavior: "instant" });
      const point = boxesOf(target)
        .flatMap(pointsIn)
        .find((at) => reaches(at, target));
      if (point) return awaitPointer(point);
    }
  }
  throw new PageFault("obscured", id);
}

/**
 * The web address that a click on the element would open in a new tab.
 * @param {string} id
 */
function newTabAddress(id) {
  const link = lineage(elementOf(id)).find((any) => any instanceof HTMLAnchorElement);
  const opens = link?.target.toLowerCase() === "_blank" && !link.hasAttribute("download");
  return opens && /^https?:/.test(link.href) ? link.href : null;
}

let hasPointerArrived = false;
let pointerWatch = new AbortController();

/** @param {Point} point */
function awaitPointer(point) {
  hasPointerArrived = false;
  pointerWatch.abort();
  pointerWatch = new AbortController();
  /** @param {PointerEvent} event */
  const notice = ({ isTrusted, clientX, clientY }) => {
    hasPointerArrived ||= isTrusted && Math.hypot(clientX - point.x, clientY - point.y) < 3;
  };
  addEventListener("pointermove", notice, { capture: true, signal: pointerWatch.signal });
  return point;
}

/**
 * The middle of what is in view, then points nearer its corners.
 * @param {DOMRect} box
 */
function pointsIn(box) {
  const left = Math.max(box.left, 0);
  const top = Math.max(box.top, 0);
  const width = Math.min(box.right, innerWidth) - left;
  const height = Math.min(box.bottom, innerHeight) - top;
  const shares = [0.5, 0.15, 0.85];
  return shares.flatMap((down) =>
    shares.map((across) => ({ x: left + width * across, y: top + height * down })),
  );
}

/**
 * A frame inside the target is another document, which the device has not judged.
 * @param {Point} point
 * @param {Element} target
 */
function reaches(point, target) {
  const hit = elementAt(point);
  return hit !== null && !isFrame(hit) && lineage(hit).includes(target);
}

/**
 * Slotted text counts as its host's, so the search goes on to what draws it.
 * @param {Point} point
 */
function elementAt({ x, y }) {
  return innermost(
    (root) =>
      root.elementsFromPoint(x, y).find((any) => !("host" in root) || any !== root.host) ?? null,
  );
}

/**
 * Follows an answer down through shadow roots.
 * @param {(root: Document | ShadowRoot) => Element | null} pick
 */
function innermost(pick) {
  let element = pick(document);
  while (element) {
    const root = anyShadowRoot(element);
    const inner = root && pick(root);
    if (!inner || inner.getRootNode() !== root) break;
    element = inner;
  }
  return element;
}

/**
 * Where a point of a frame lies in this document.
 * @param {string} frameId
 * @param {Point} inner
 * @returns {Promise<Point>}
 */
async function aimThrough(frameId, inner) {
  const frame = /** @type {HTMLElement} */ (elementOf(frameId));
  const locate = () => {
    const box = frame.getBoundingClientRect();
    const style = getComputedStyle(frame);
    const scale = box.width / frame.offsetWidth;
    return {
      x: box.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft) + inner.x) * scale,
      y: box.top + (frame.clientTop + Number.parseFloat(style.paddingTop) + inner.y) * scale,
    };
  };
  /** @param {Point} at */
  const hits = (at) => elementAt(at) === frame;
  // A frame of another site scrolls this document a moment after it has scrolled its own.
  await drawn();
  if (!hits(locate())) {
    frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    await drawn();
  }
  if (!hits(locate())) throw new PageFault("obscured", "Its frame");
  return locate();
}

/**
 * @param {string | undefined} id
 * @param {Point} by
 */
function scrollContent(id, by) {
  const element = id
    ? usable(id, false)
    : document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  if (!by.x && !by.y) {
    element?.scrollIntoView({ block: "center", behavior: "instant" });
    return;
  }
  const page = document.scrollingElement ?? document.documentElement;
  const around = element ? lineage(element) : [];
  // Many applications keep the page still, and scroll a pane in its middle.
  for (const pane of id ? [...around, page] : [page, ...around]) {
    const { scrollLeft, scrollTop } = pane;
    pane.scrollBy({ left: by.x, top: by.y, behavior: "instant" });
    if (pane.scrollLeft !== scrollLeft || pane.scrollTop !== scrollTop) return;
  }
}
