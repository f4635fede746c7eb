// Downloads go to the browser's own folder, under its own checks.

import { actOn } from "./acting.js";
import { dialogFault, dialogs } from "./dialogs.js";
import { Fault, fault } from "./faults.js";
import { pointAt } from "./input.js";
import { spelled } from "./navigating.js";
import { answersAsOwnerPage } from "./owner-pages.js";
import { drivableTab } from "./tabs.js";

/** @import { Call } from "./call.js" */

const START_LIMIT_MS = 10_000;
const FINISH_LIMIT_MS = 30_000;
const LOOK_EVERY_MS = 20;

/** @param {chrome.downloads.DownloadItem} item */
function factsOf({ filename, state, bytesReceived, finalUrl, referrer, error }) {
  const url = finalUrl.startsWith("data:") ? referrer : finalUrl;
  return { path: filename, state, bytes: bytesReceived, url, error };
}

/**
 * @param {Call} _
 * @param {{limit: number}} params
 */
export async function listDownloads(_, { limit }) {
  return (await chrome.downloads.search({ limit, orderBy: ["-startTime"] })).map(factsOf);
}

/**
 * @param {Call} call
 * @param {{tab: number, url: string}} params
 */
export async function downloadAddress(call, params) {
  await drivableTab(call, params.tab);
  const url = spelled(params.url);
  await call.ask({ act: url });
  if (await answersAsOwnerPage(url)) throw fault("ownerPage");
  return follow(call, await chrome.downloads.download({ url, saveAs: false }), url);
}

/**
 * @param {Call} call
 * @param {Target & {element: string}} params
 */
export async function downloadByClick(call, params) {
  const startedAfter = new Date(Date.now() - 1).toISOString();
  const report = await actOn(call, params, async (scene, frame) => {
    const { turn } = scene;
    await pointAt(scene, frame, params.element, 1);
    /** @type {chrome.downloads.DownloadItem | undefined} */
    let item;
    const begun = async () => {
      // The person may be downloading something else. A frame's download is known by its site.
      item = (await chrome.downloads.search({ startedAfter })).find(
        ({ url, finalUrl, referrer }) =>
          turn.download
            ? [url, finalUrl].includes(turn.download)
            : (frame.holder || turn.opened.length) && referrer.startsWith(frame.site),
      );
      return item || turn.blocked || dialogs.has(params.tab);
    };
    await call.until(begun, START_LIMIT_MS, LOOK_EVERY_MS);
    return { download: item && (await follow(call, item.id)) };
  });
  if (report.download) return report.download;
  throw report.blocked
    ? new Fault(report.blocked)
    : (dialogFault(params.tab) ?? fault("noDownload"));
}

/**
 * Waits for a download, and removes it if a redirect took it where the call may not read.
 * @param {Call} call
 * @param {number} id
 * @param {string} [checked] an address known not to be an owner's page
 */
async function follow(call, id, checked) {
  const current = async () => {
    const [item] = await chrome.downloads.search({ id });
    if (!item) throw fault("noDownload");
    return item;
  };
  const { finalUrl } = await current();
  try {
    if (/^https?:/.test(finalUrl)) await call.mayRead(finalUrl);
    if (finalUrl !== checked && (await answersAsOwnerPage(finalUrl))) throw fault("ownerPage");
  } catch (refusal) {
    await chrome.downloads.cancel(id);
    await chrome.downloads.removeFile(id).catch(() => {});
    await chrome.downloads.erase({ id });
    throw refusal;
  }
  await call.until(
    async () => (await current()).state !== "in_progress",
    FINISH_LIMIT_MS,
    LOOK_EVERY_MS,
  );
  return factsOf(await current());
}
