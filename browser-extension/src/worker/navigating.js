// The requests that open, load, show and close tabs.

import { openInGroup } from "../group.js";
import { dialogFault, unlessDialog } from "./dialogs.js";
import { delivered, perform } from "./effects.js";
import { fault } from "./faults.js";
import { admit, topFrame } from "./frames.js";
import { drivableTab, tabFacts } from "./tabs.js";

/** @import { Call } from "./call.js" */
/** @import { Scene } from "./effects.js" */

/**
 * The address as Chrome spells it, which is what the device judges.
 * @param {string} url
 */
export function spelled(url) {
  if (!URL.canParse(url)) throw fault("address");
  return new URL(url).href;
}

/**
 * @param {Scene} scene
 * @param {string} method
 * @param {Record<string, unknown>} [params]
 */
async function load(scene, method, params) {
  const { call, tab, driver, turn } = scene;
  const stopped = dialogFault(tab.id);
  if (stopped) throw stopped;
  const loaded = driver.send(method, params).then(async ({ errorText, isDownload }) => {
    if (errorText && !isDownload && !turn.blocked) throw fault("navigation", errorText);
    await call.until(() => driver.loading !== "no", method === "Page.navigate" ? 0 : 200);
  });
  await delivered(scene, loaded);
}

/**
 * @param {Call} call
 * @param {{url: string}} params
 */
export async function openTab(call, { url }) {
  await call.ask({ act: spelled(url) });
  return tabFacts(await openInGroup());
}

/**
 * @param {Call} call
 * @param {{tab: number, url: string}} params
 */
export function navigate(call, params) {
  const url = spelled(params.url);
  return perform(call, params, async (scene) => {
    await call.ask({ act: url });
    await load(scene, "Page.navigate", { url });
  });
}

/**
 * @param {Call} call
 * @param {{tab: number, steps: number}} params
 */
export function travel(call, params) {
  return perform(call, params, async (scene) => {
    const { currentIndex, entries } = await scene.driver.send("Page.getNavigationHistory");
    const entry = entries[currentIndex + params.steps];
    if (!entry || entry.url === "about:blank") throw fault("noHistory");
    await admit(call, params.tab, entry.url);
    await call.ask({ act: entry.url });
    if (params.steps) return load(scene, "Page.navigateToHistoryEntry", { entryId: entry.id });
    await refuseOwnerPage(scene);
    return load(scene, "Page.reload");
  });
}

/**
 * Loading a page again can repeat its form. A page that failed to load may be tried again.
 * @param {Scene} scene
 */
function refuseOwnerPage({ call, tab }) {
  return topFrame(call, tab)
    .then(({ doc }) => doc.run("viewport"))
    .catch((error) => {
      if (error.kind === "ownerPage") throw error;
    });
}

/**
 * @param {Call} call
 * @param {{tab: number}} params
 */
export async function activateTab(call, { tab }) {
  await drivableTab(call, tab);
  const shown = await chrome.tabs.update(tab, { active: true });
  if (shown) await chrome.windows.update(shown.windowId, { focused: true });
  return tabFacts(tab);
}

/**
 * @param {Call} call
 * @param {{tab: number}} params
 */
export async function closeTab(call, params) {
  const tab = await drivableTab(call, params.tab);
  await unlessDialog(tab.id, chrome.tabs.remove(tab.id));
  return tab;
}
