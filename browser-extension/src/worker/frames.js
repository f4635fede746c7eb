// The documents of a tab that a call may read, as a tree.

import { inTime } from "./call.js";
import { dialogs } from "./dialogs.js";
import { documentIn } from "./documents.js";
import { asFault, fault } from "./faults.js";
import { isOwnerPage } from "./owner-pages.js";

/** @import { Call } from "./call.js" */
/** @import { Doc } from "./documents.js" */

const MAX_FRAMES = 100;
const FRAME_PATIENCE_MS = 2000;

/**
 * A readable document.
 * @typedef {object} Frame
 * @property {Doc} doc
 * @property {string} site its own, or that of the page around it if it has none
 * @property {{frame: Frame, id: string}} [holder] its frame element
 */

/**
 * @param {Call} call
 * @param {number} tabId
 * @param {string} url
 */
export async function admit(call, tabId, url) {
  if (isOwnerPage(tabId, url)) throw fault("ownerPage");
  await call.mayRead(url);
}

/**
 * @param {Call} call
 * @param {TabFacts} tab
 * @returns {Promise<Frame>}
 */
export async function topFrame(call, tab) {
  await admit(call, tab.id, tab.url);
  const doc = await documentIn(tab.id, 0);
  // The tab may have moved on since it was judged.
  await admit(call, tab.id, doc.address);
  return { doc, site: doc.address };
}

/**
 * For each frame element, its document or the reason why that cannot be read.
 * @param {Call} call
 * @param {Frame} outer
 * @param {FrameRef[]} refs
 * @returns {Promise<(Frame | Problem)[]>}
 */
export async function framesWithin(call, outer, refs) {
  if (!refs.length) return [];
  const { tabId, frameId } = outer.doc;
  const all = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const inner = all.filter((any) => any.parentFrameId === frameId).slice(0, MAX_FRAMES);
  const answers = await Promise.allSettled(
    inner.map((any) => inTime(placed(tabId, any.frameId), FRAME_PATIENCE_MS)),
  );
  const places = answers.flatMap((answer) => (answer.status === "fulfilled" ? [answer.value] : []));
  const opened = refs.map(async ({ id, index, src }) => {
    const matching = places.filter((any) => any.index === index && (index >= 0 || any.url === src));
    const doc = matching.length === 1 ? matching[0]?.doc : undefined;
    if (!doc) throw fault("unreadable");
    const site = /^(about|data):/.test(doc.address) ? outer.site : doc.address;
    await admit(call, tabId, site);
    return { doc, site, holder: { frame: outer, id } };
  });
  return Promise.all(opened.map((frame) => frame.catch((error) => asFault(error).problem)));
}

/**
 * @param {number} tabId
 * @param {number} frameId
 */
async function placed(tabId, frameId) {
  const doc = await documentIn(tabId, frameId);
  return { doc, ...(await doc.run("place")) };
}

/**
 * A frame and every readable one inside it.
 * @param {Call} call
 * @param {Frame} outer
 * @returns {Promise<Frame[]>}
 */
export async function allFrames(call, outer) {
  const inner = await framesWithin(call, outer, await outer.doc.run("frames"));
  const nested = inner
    .filter((any) => "doc" in any)
    .map((any) => allFrames(call, any).catch(() => []));
  return [outer, ...(await Promise.all(nested)).flat()];
}

/**
 * @param {Call} call
 * @param {Frame} top
 * @param {string} elementId
 */
export async function frameHolding(call, top, elementId) {
  /** @param {Frame} frame */
  const holds = ({ doc }) => doc.tag === elementId.replace(/\d+$/, "");
  const frame = holds(top) ? top : (await allFrames(call, top)).find(holds);
  if (!frame) throw fault("stale", elementId);
  return frame;
}

/**
 * The document that keys would go to.
 * @param {Call} call
 * @param {Frame} outer
 * @returns {Promise<Frame>}
 */
export async function focusedFrame(call, outer) {
  const id = await outer.doc.run("focusedFrame");
  if (!id) return outer;
  const refs = (await outer.doc.run("frames")).filter((ref) => ref.id === id);
  const [inner] = await framesWithin(call, outer, refs);
  if (!inner || !("doc" in inner)) {
    throw fault("unfit", "The focus is in a frame that cannot be used. Give element_id");
  }
  return focusedFrame(call, inner);
}

/**
 * The tab's dialog. Its message is left out if the frame that opened it cannot be read.
 * @param {Call} call
 * @param {TabFacts} tab
 */
export async function dialogOf(call, tab) {
  const dialog = dialogs.get(tab.id);
  if (!dialog) return undefined;
  const site = /^https?:/.test(dialog.url) ? dialog.url : tab.url;
  const message = await admit(call, tab.id, site).then(
    () => dialog.message,
    () => "",
  );
  return { type: dialog.type, message, site };
}
