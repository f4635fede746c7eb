// The requests that change nothing.

import { knownDocument } from "./documents.js";
import { Driver } from "./driver.js";
import { asFault } from "./faults.js";
import { admit, allFrames, dialogOf, frameHolding, framesWithin, topFrame } from "./frames.js";
import { admittedTab, tabFacts } from "./tabs.js";

/** @import { Call } from "./call.js" */
/** @import { Frame } from "./frames.js" */

const MAX_PAGE_CHARS = 2_500_000;
const LOOK_EVERY_MS = 40;

/**
 * A document's lines, with those of its frames in their places.
 * @param {Call} call
 * @param {Frame} frame
 * @param {ViewKind} kind
 * @returns {Promise<{document: string, url: string, title: string, text: string, partial: boolean}>}
 */
export async function viewOf(call, frame, kind, walked = frame.doc.run("view", kind)) {
  let { parts, partial, url, title } = await walked;
  const frames = await framesWithin(
    call,
    frame,
    parts.filter((part) => typeof part !== "string"),
  );
  let text = "";
  for (const part of parts) {
    const inner = typeof part === "string" ? undefined : frames.shift();
    if (text.length > MAX_PAGE_CHARS) break;
    if (!inner) {
      text += part;
      continue;
    }
    const view =
      "doc" in inner
        ? await viewOf(call, inner, kind).catch((error) => asFault(error).problem)
        : inner;
    if ("code" in view) {
      text += `frame: withheld${view.code === "DOMAIN_BLOCKED" ? " by allowed_domains" : ""}\n`;
    } else {
      partial ||= view.partial;
      text += kind === "text" ? view.text : `frame:\n${view.text.replace(/^(?=.)/gm, " ")}`;
    }
  }
  partial ||= text.length > MAX_PAGE_CHARS;
  text = text.slice(0, text.lastIndexOf("\n", MAX_PAGE_CHARS) + 1);
  return { document: frame.doc.tag, url, title, text, partial };
}

/**
 * Waits for an expectation, through any navigation, and tells whether it came true.
 * @param {Call} call
 * @param {number} tabId
 * @param {Expectation} expected
 */
export function comesTrue(call, tabId, expected) {
  const holds = async () => {
    const tab = await tabFacts(tabId);
    const frames = await allFrames(call, await topFrame(call, tab));
    const seen = await Promise.all(frames.map(({ doc }) => doc.run("sightings", expected)));
    return (
      tab.url.includes(expected.url_contains ?? "") &&
      (!expected.text || seen.some(({ text }) => text)) &&
      (!expected.selector || seen.some(({ selector }) => selector)) &&
      !seen.some(({ text_gone }) => text_gone)
    );
  };
  /** @param {unknown} error */
  const betweenPages = (error) => {
    const { kind } = asFault(error);
    if (kind !== "gone" && kind !== "unreadable") throw error;
  };
  return call.until(() => holds().catch(betweenPages), expected.timeout_ms, LOOK_EVERY_MS);
}

/**
 * @param {Call} call
 * @param {number} tabId
 */
async function pageIn(call, tabId) {
  const tab = await tabFacts(tabId);
  await Promise.all([call.ask({ tab }), call.mayRead(tab.url)]);
  return topFrame(call, tab);
}

/**
 * @param {Call} call
 * @param {{tab: number, kind: ViewKind}} params
 */
export async function view(call, { tab: tabId, kind }) {
  const known = await knownDocument(tabId);
  const early = known?.run("view", kind);
  const [tab, walked] = await Promise.all([tabFacts(tabId), early?.catch(() => undefined)]);
  // A lone document that has been read before is not asked about first, but judged with the result.
  if (known && walked?.parts.length === 1 && tab.url.startsWith(known.address) && !tab.owner_page) {
    call.provided.push({ tab }, { read: known.address });
    return viewOf(call, { doc: known, site: known.address }, kind, early);
  }
  const frame = await pageIn(call, tabId);
  return viewOf(call, frame, kind, frame.doc === known ? early : undefined);
}

/**
 * @param {Call} call
 * @param {{tab: number, query: Query, limit: number}} params
 */
export async function find(call, { tab, query, limit }) {
  const frames = await allFrames(call, await pageIn(call, tab));
  const found = await Promise.all(frames.map(({ doc }) => doc.run("findElements", query, limit)));
  return found.flat().slice(0, limit);
}

/**
 * @param {Call} call
 * @param {{tab: number, element: string}} params
 */
export async function elementState(call, { tab, element }) {
  const { doc } = await frameHolding(call, await pageIn(call, tab), element);
  return doc.run("state", element);
}

/**
 * @param {Call} call
 * @param {{tab: number}} params
 */
export async function pageState(call, params) {
  const tab = await admittedTab(call, params.tab);
  await admit(call, tab.id, tab.url);
  const dialog = await dialogOf(call, tab);
  return dialog
    ? { tab, dialog }
    : { tab, viewport: await (await topFrame(call, tab)).doc.run("viewport") };
}

/**
 * @param {Call} call
 * @param {{tab: number, expect: Expectation}} params
 */
export async function waitFor(call, { tab, expect }) {
  await admittedTab(call, tab);
  const verified = await comesTrue(call, tab, expect);
  return { verified, page: await view(call, { tab, kind: "snapshot" }) };
}

/**
 * @param {Call} call
 * @param {{tab: number, clip: Clip, format: string, beyond_viewport: boolean}} params
 */
export async function capture(call, { tab: tabId, clip, format, beyond_viewport }) {
  const tab = await admittedTab(call, tabId);
  await (await topFrame(call, tab)).doc.run("viewport");
  return Driver.use(call, tab, async (driver) => {
    const frames = await allFrames(call, await topFrame(call, tab));
    const readable = frames.flatMap(({ holder }) => holder?.id ?? []);
    try {
      await Promise.all(frames.map(({ doc }) => doc.run("veil", readable)));

      const options = { clip, format, quality: 80, captureBeyondViewport: beyond_viewport };
      await driver.keepDrawn();
      const { data } = await driver.send("Page.captureScreenshot", options);
      // These fail, and the picture is dropped, if a judged document was replaced meanwhile.
      await Promise.all(frames.map(({ doc }) => doc.run("viewport")));
      return data;
    } finally {
      await Promise.allSettled(frames.map(({ doc }) => doc.run("unveil")));
    }
  });
}
