// The worker's end of the page scripts: one port for each document that has been looked at.

import { inTime } from "./call.js";
import { dialogFault, unlessDialog } from "./dialogs.js";
import { fault } from "./faults.js";
import { secretParameters } from "./secret-parameters.js";

const SCRIPTS = [
  "watch",
  "elements",
  "secrets",
  "semantics",
  "views",
  "search",
  "waiting",
  "pointing",
  "fields",
  "overlay",
  "serve",
];
const PAGE_PATIENCE_MS = 15_000;

/** @typedef {typeof pageMethods} Methods */

/** @type {Map<string, Promise<Doc>>} */
const open = new Map();

export class Doc {
  isGone = false;
  #lastId = 0;
  /** @type {Map<number, {resolve: (result: never) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #port;

  /**
   * @param {{tabId: number, frameId: number, documentId: string, tag: string, address: string}} facts
   */
  constructor({ tabId, frameId, documentId, tag, address }) {
    this.tabId = tabId;
    this.frameId = frameId;
    this.documentId = documentId;
    this.tag = tag;
    this.address = address;
    this.#port = chrome.tabs.connect(tabId, { documentId });
    this.#port.onMessage.addListener(({ id, result, kind, detail }) => {
      const waiting = this.#waiting.get(id);
      this.#waiting.delete(id);
      kind ? waiting?.reject(fault(kind, detail)) : waiting?.resolve(/** @type {never} */ (result));
    });
    this.#port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.close();
    });
  }

  /**
   * @template {keyof Methods} M
   * @param {M} method
   * @param {Parameters<Methods[M]>} args
   * @returns {Promise<Awaited<ReturnType<Methods[M]>>>}
   */
  async run(method, ...args) {
    if (this.isGone) throw fault("gone");
    const stopped = dialogFault(this.tabId);
    if (stopped) throw stopped;
    const id = ++this.#lastId;
    /** @type {Promise<never>} */
    const reply = new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    this.#port.postMessage({ id, method, args, secrets: secretParameters(this.address) });
    return unlessDialog(this.tabId, inTime(reply, PAGE_PATIENCE_MS));
  }

  close() {
    this.isGone = true;
    this.#port.disconnect();
    for (const { reject } of this.#waiting.values()) reject(fault("gone"));
    this.#waiting.clear();
  }
}

/**
 * The document that a frame shows now.
 * @param {number} tabId
 * @param {number} frameId
 * @returns {Promise<Doc>}
 */
export async function documentIn(tabId, frameId) {
  const key = `${tabId} ${frameId}`;
  const stopped = dialogFault(tabId);
  if (stopped) throw stopped;
  const opening = open.get(key) ?? connect(tabId, frameId);
  const isNew = !open.has(key);
  open.set(key, opening);
  const doc = await unlessDialog(tabId, inTime(opening, PAGE_PATIENCE_MS)).catch((error) => {
    open.delete(key);
    throw error;
  });
  if (!doc.isGone || isNew) return doc;
  if (open.get(key) === opening) open.delete(key);
  return documentIn(tabId, frameId);
}

/**
 * @param {number} tabId
 * @param {number} frameId
 */
async function connect(tabId, frameId) {
  /** @returns {never} */
  const refused = () => {
    throw fault("unreadable");
  };
  const [probe] = await chrome.scripting
    .executeScript({
      target: { tabId, frameIds: [frameId] },
      injectImmediately: true,
      args: [await nextTag()],
      func: (tag) => {
        if (!Object.hasOwn(globalThis, "documentTag")) globalThis.documentTag = tag;
        const address = origin === "null" ? location.href : `${origin}/`;
        return { tag: documentTag, address, isServed: Object.hasOwn(globalThis, "serveWorker") };
      },
    })
    .catch(refused);
  if (!probe?.result) return refused();
  const { documentId, result } = probe;
  if (!result.isServed) {
    const files = SCRIPTS.map((name) => `page/${name}.js`);
    const target = { tabId, documentIds: [documentId] };
    await chrome.scripting.executeScript({ target, files, injectImmediately: true }).catch(refused);
  }
  return new Doc({ tabId, frameId, documentId, ...result });
}

const tags = chrome.storage.session
  .get("tags")
  .then((saved) => ({ used: Number(saved.tags ?? 0) }));

/** a, b, … z, aa: never twice while the browser runs, so an old id cannot name a new element. */
async function nextTag() {
  const count = await tags;
  let tag = "";
  for (let rest = ++count.used; rest > 0; rest = Math.floor((rest - 1) / 26)) {
    tag = String.fromCharCode(97 + ((rest - 1) % 26)) + tag;
  }
  await chrome.storage.session.set({ tags: count.used });
  return tag;
}

/**
 * The tab's own document, if it has been looked at before.
 * @param {number} tabId
 */
export function knownDocument(tabId) {
  return open.get(`${tabId} 0`)?.catch(() => undefined);
}

/** @param {number} [tabId] none for every tab */
export function closeDocuments(tabId) {
  for (const [key, opening] of open) {
    if (tabId === undefined || key.startsWith(`${tabId} `)) {
      open.delete(key);
      opening.then((doc) => doc.close()).catch(() => {});
    }
  }
}

chrome.tabs.onRemoved.addListener((tabId) => closeDocuments(tabId));
chrome.webNavigation.onCommitted.addListener(async ({ tabId, frameId, documentId }) => {
  const doc = await open.get(`${tabId} ${frameId}`)?.catch(() => null);
  if (doc && doc.documentId !== documentId) doc.close();
});
