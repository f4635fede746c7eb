// The service worker: all that a device can ask of the browser, and when the browser lets go.

import { groupingDone } from "../group.js";
import { onSettingsChanged, settings } from "../settings.js";
import { answerDialog, point, press, scroll, select, type, upload } from "./acting.js";
import { downloadAddress, downloadByClick, listDownloads } from "./downloads.js";
import { Driver } from "./driver.js";
import { fault } from "./faults.js";
import { Link } from "./link.js";
import { activateTab, closeTab, navigate, openTab, spelled, travel } from "./navigating.js";
import { capture, elementState, find, pageState, view, waitFor } from "./reading.js";
import { drivableTab, listTabs, tabFacts } from "./tabs.js";

/** @type {Record<string, (call: import("./call.js").Call, params: any) => Promise<unknown>>} */
const OPERATIONS = {
  listTabs: () => listTabs({}),
  activeTab: () => listTabs({ active: true, lastFocusedWindow: true }),
  selectTab: (call, { tab }) => drivableTab(call, tab),
  address: async (_, { tab, url }) => (url ? spelled(url) : (await tabFacts(tab)).url),
  view,
  find,
  elementState,
  pageState,
  waitFor,
  capture,
  openTab,
  activateTab,
  closeTab,
  navigate,
  travel,
  point,
  type,
  press,
  select,
  scroll,
  answerDialog,
  upload,
  listDownloads,
  downloadAddress,
  downloadByClick,
};

const link = new Link(
  (call, op, params) => OPERATIONS[op]?.(call, params) ?? Promise.reject(fault("failed", op)),
  () => Driver.release(),
);

onSettingsChanged(() => {
  if (settings.paused) Driver.release();
  void chrome.action.setBadgeText({ text: settings.paused ? "off" : "" });
});

chrome.storage.local.onChanged.addListener(({ pairingCode }) => {
  if (!pairingCode) return;
  settings.pairingCode = String(pairingCode.newValue ?? "");
  void link.reconnect();
});

// Dragging a tab out of the group takes it back at once, also in the middle of a call.
chrome.tabs.onUpdated.addListener(async (tabId, { groupId }) => {
  if (groupId === undefined) return;
  await groupingDone();
  const tab = await tabFacts(tabId).catch(() => null);
  if (tab && !tab.in_group) Driver.release(tabId);
});

// Chrome stops an idle worker. These start it again.
chrome.alarms.onAlarm.addListener(() => link.keepUp());
chrome.runtime.onStartup.addListener(() => link.keepUp());
void chrome.alarms.create({ periodInMinutes: 0.5 });
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
void link.keepUp();
