// All that the worker can ask of a document.

const pageMethods = {
  /** @param {ViewKind} kind */
  view(kind) {
    const { parts, partial } = new View(kind);
    const title = shorten(tidy(shownAddress(document.title)), 200);
    return { parts, partial, url: shownAddress(location.href), title };
  },
  viewport: () => ({
    width: innerWidth,
    height: innerHeight,
    scroll_x: Math.round(scrollX),
    scroll_y: Math.round(scrollY),
    page_width: document.documentElement.scrollWidth,
    page_height: Math.max(document.documentElement.scrollHeight, innerHeight),
    pixel_ratio: devicePixelRatio,
  }),
  frames: () => [...allElements()].filter((any) => isFrame(any) && isVisible(any)).map(frameRef),
  place: () => ({ index: indexAmongFrames(parent, window), url: location.href }),
  focusedFrame() {
    noteSecrets();
    const element = focused();
    if (element) typedInto.add(element);
    return element && isFrame(element) ? idOf(element) : null;
  },
  /** @param {string} id */
  state: (id) => stateOf(elementOf(id)),
  /** @param {string} id */
  focus: (id) => void focusOn(id),
  hasPointerArrived: () => hasPointerArrived,
  hasChooser: () => chooser !== null,
  forgetChooser: () => chooserWatch.abort(),
  findElements,
  sightings,
  stillness,
  aim,
  newTabAddress,
  aimThrough,
  scrollContent,
  prepareTyping,
  choose,
  awaitChooser,
  giveFiles,
  showOverlay,
  veil,
  unveil,
};

/** @param {chrome.runtime.Port} port */
function serveWorker(port) {
  port.onMessage.addListener(async ({ id, method, args, secrets }) => {
    withholdInAddresses(secrets);
    try {
      if (document.querySelector('meta[name="fleetbridge-owner-page" i]')) {
        throw new PageFault("ownerPage");
      }
      const run = /** @type {Function} */ (
        pageMethods[/** @type {keyof typeof pageMethods} */ (method)]
      );
      port.postMessage({ id, result: await run(...args) });
    } catch (error) {
      const kind = error instanceof PageFault ? error.kind : "failed";
      port.postMessage({ id, kind, detail: error instanceof Error ? error.message : "" });
    }
  });
  port.onDisconnect.addListener(() => {
    overlay?.remove();
    pointerWatch.abort();
    chooserWatch.abort();
    unveil();
  });
}

chrome.runtime.onConnect.addListener(serveWorker);
