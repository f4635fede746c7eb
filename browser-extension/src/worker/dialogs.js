// A dialog stops its page, so whatever waits for the page must stop waiting when one opens.

import { fault } from "./faults.js";

/** @type {Map<number, {type: string, message: string, url: string}>} */
export const dialogs = new Map();
/** @type {Set<{tabId: number, reject: (error: unknown) => void}>} */
const waiting = new Set();

/**
 * @param {number} tabId
 * @param {{type: string, message: string, url: string}} dialog
 */
export function dialogOpened(tabId, { type, message, url }) {
  dialogs.set(tabId, { type, message: message.slice(0, 2000).toWellFormed(), url });
  for (const waiter of waiting) if (waiter.tabId === tabId) waiter.reject(dialogFault(tabId));
}

/**
 * It leaves out the message, which may come from a frame that must not be read.
 * @param {number} tabId
 */
export function dialogFault(tabId) {
  const dialog = dialogs.get(tabId);
  return dialog && fault("dialog", dialog.type);
}

/**
 * @template T
 * @param {number} tabId
 * @param {Promise<T>} work
 * @returns {Promise<T>}
 */
export function unlessDialog(tabId, work) {
  return new Promise((resolve, reject) => {
    const waiter = { tabId, reject };
    waiting.add(waiter);
    work.then(resolve, reject).finally(() => waiting.delete(waiter));
  });
}
