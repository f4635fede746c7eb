import { aiGroups } from "../group.js";
import { settings } from "../settings.js";
import { fault } from "./faults.js";
import { isOwnerPage, marksLoaded } from "./owner-pages.js";
import { suspectsLoaded, withoutSecrets } from "./secret-parameters.js";

/** @import { Call } from "./call.js" */

const remembered = Promise.all([marksLoaded, suspectsLoaded]);

/**
 * @param {chrome.tabs.Tab} tab
 * @param {chrome.tabGroups.TabGroup[]} groups
 * @returns {TabFacts}
 */
function factsOf(tab, groups) {
  const id = /** @type {number} */ (tab.id);
  const url = tab.url || tab.pendingUrl || "about:blank";
  return {
    id,
    url: withoutSecrets(url),
    title: withoutSecrets(url, tab.title ?? "")
      .slice(0, 200)
      .toWellFormed(),
    active: tab.active,
    loading: tab.status === "loading",
    in_group: groups.some((group) => group.id === tab.groupId),
    shared: settings.shared,
    owner_page: isOwnerPage(id, url),
  };
}

/**
 * Saves asking Chrome on every call. A group that is not among these is always looked up.
 * @type {chrome.tabGroups.TabGroup[]}
 */
let knownGroups = [];

chrome.tabGroups.onUpdated.addListener(() => {
  knownGroups = [];
});

/** @param {number} id */
export async function tabFacts(id) {
  const [tab] = await Promise.all([chrome.tabs.get(id).catch(() => null), remembered]);
  if (!tab) throw fault("noTab");
  const isGrouped = tab.groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE;
  if (isGrouped && !knownGroups.some((group) => group.id === tab.groupId)) {
    knownGroups = await aiGroups();
  }
  return factsOf(tab, knownGroups);
}

/** @param {chrome.tabs.QueryInfo} query */
export async function listTabs(query) {
  const [tabs, groups] = await Promise.all([chrome.tabs.query(query), aiGroups(), remembered]);
  return tabs.map((tab) => factsOf(tab, groups));
}

/**
 * The tab, if the device lets this call have it.
 * @param {Call} call
 * @param {number} id
 */
export async function admittedTab(call, id) {
  const tab = await tabFacts(id);
  await call.ask({ tab });
  return tab;
}

/**
 * The same for a change, which the extension keeps out of Human Space whatever the device says.
 * @param {Call} call
 * @param {number} id
 */
export async function drivableTab(call, id) {
  const tab = await admittedTab(call, id);
  if (!tab.in_group && !settings.shared) throw fault("humanSpace");
  return tab;
}
