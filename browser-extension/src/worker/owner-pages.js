// Remembers, for each tab, the origins that have answered with the mark of Fleetbridge's own pages.
// The page scripts look for the same mark in a meta tag.

const HEADER = "fleetbridge-owner-page";
const MAX_ORIGINS_PER_TAB = 100;

/** @type {Record<number, string[]>} */
const marked = {};
/**
 * Tabs whose latest page is marked. This is known before that page can take input.
 * @type {Set<number>}
 */
const arrived = new Set();

export const marksLoaded = chrome.storage.session.get("marked").then((saved) => {
  Object.assign(marked, saved.marked);
});

chrome.webRequest.onHeadersReceived.addListener(
  ({ tabId, type, url, responseHeaders }) => {
    const isMarked = responseHeaders?.some(hasMark);
    if (type === "main_frame") isMarked ? arrived.add(tabId) : arrived.delete(tabId);
    if (isMarked) void marksLoaded.then(() => remember(tabId, new URL(url).origin));
    return undefined;
  },
  { urls: ["http://*/*", "https://*/*"], types: ["main_frame", "sub_frame", "object"] },
  ["responseHeaders"],
);

// A page that comes back from the history cache has no response.
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
  if (frameId === 0 && !isOwnerPage(tabId, url)) arrived.delete(tabId);
});

chrome.tabs.onRemoved.addListener(async (tabId) => {
  await marksLoaded;
  arrived.delete(tabId);
  delete marked[tabId];
});

/** @param {{name: string}} header */
function hasMark({ name }) {
  return name.toLowerCase() === HEADER;
}

/**
 * @param {number} tabId
 * @param {string} origin
 */
function remember(tabId, origin) {
  marked[tabId] = [...new Set([origin, ...(marked[tabId] ?? [])])].slice(0, MAX_ORIGINS_PER_TAB);
  return chrome.storage.session.set({ marked });
}

/**
 * @param {number} tabId
 * @param {string} url
 */
export function isOwnerPage(tabId, url) {
  return marked[tabId]?.some((origin) => url.startsWith(`${origin}/`)) ?? false;
}

/** @param {number} tabId */
export function isHeadingForOwnerPage(tabId) {
  return arrived.has(tabId);
}

/**
 * Chrome shows no headers of a download, so the address is asked again, without cookies.
 * @param {string} url
 */
export async function answersAsOwnerPage(url) {
  if (!/^https?:/.test(url)) return false;
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(5000)]);
  const response = await fetch(url, { method: "HEAD", credentials: "omit", signal }).catch(
    () => null,
  );
  done.abort();
  return response?.headers.has(HEADER) ?? false;
}
