// The tabs that a page opens during a call. Such a tab sends its request before a debugger can be
// attached to it, so only rules that are in place beforehand keep it from a site that is not allowed.

import { addToGroup } from "../group.js";
import { Driver } from "./driver.js";
import { asFault } from "./faults.js";
import { listTabs } from "./tabs.js";

/** @import { Turn } from "./driver.js" */

const ARRIVAL_LIMIT_MS = 20_000;
const LOOK_EVERY_MS = 10;
const USUAL_PORTS = { http: 80, https: 443 };

const network = chrome.declarativeNetRequest;
let lastRuleId = 0;
/** The exceptions that all calls share, and the list that they were made from. */
let exceptions = { list: "", ids: /** @type {number[]} */ ([]) };

// Rules outlive a worker that was stopped in the middle of a call, so the first change clears them.
/** @type {Promise<unknown>} */
let lastChange = network
  .getSessionRules()
  .then((rules) => network.updateSessionRules({ removeRuleIds: rules.map(({ id }) => id) }));

/**
 * Runs a call's work, and then deals with the tabs that it has opened.
 * @template T
 * @param {Turn} turn
 * @param {Domain[] | undefined} allowed none if every site is
 * @param {() => Promise<T>} work
 */
export async function mindingNewTabs(turn, allowed, work) {
  const inFront = chrome.tabs.query({ active: true });
  const fence = allowed ? [await inTurn(() => raiseFence(allowed))] : [];
  try {
    return await work();
  } finally {
    if (turn.opened.length) {
      await restoreFront(turn.opened, await inFront);
      await Promise.allSettled(turn.opened.map((id) => adopt(turn, id, fence.length > 0)));
    }
    if (fence.length) await network.updateSessionRules({ removeRuleIds: fence });
  }
}

/**
 * Two calls at once would each add the exceptions, and one set would outlast a change of the list.
 * @param {() => Promise<number>} change
 */
function inTurn(change) {
  const done = lastChange.then(change);
  lastChange = done.catch(() => {});
  return done;
}

/**
 * Stops allowed sites from taking a tab anywhere else, at any redirect. The person's tabs are
 * exempt, as are those in which a call has the debugger do this. What the person types has no initiator.
 * @param {Domain[]} allowed
 */
async function raiseFence(allowed) {
  const tabs = await listTabs({});
  const exempt = tabs.filter(({ id, in_group }) => !in_group || Driver.turnIn(id));
  const fence = rule("block", {
    initiatorDomains: allowed.map(({ host }) => host),
    excludedTabIds: exempt.map(({ id }) => id),
  });
  const list = JSON.stringify(allowed);
  if (list === exceptions.list) {
    await network.updateSessionRules({ addRules: [fence] });
  } else {
    const fresh = allowed.flatMap(exceptionsFor);
    await network.updateSessionRules({
      addRules: [fence, ...fresh],
      removeRuleIds: exceptions.ids,
    });
    exceptions = { list, ids: fresh.map(({ id }) => id) };
  }
  return fence.id;
}

/** @param {Domain} domain */
function exceptionsFor({ host, with_subdomains, port }) {
  return Object.entries(USUAL_PORTS).map(([scheme, usual]) => {
    const start = with_subdomains ? "||" : `|${scheme}://`;
    const end = !port ? "^" : port === usual ? "/" : `:${port}/`;
    return rule("allow", { requestDomains: [host], urlFilter: start + host + end });
  });
}

/**
 * At equal priority, Chrome lets a rule that allows win.
 * @param {"allow" | "block"} type
 * @param {chrome.declarativeNetRequest.RuleCondition} condition
 * @returns {chrome.declarativeNetRequest.Rule}
 */
function rule(type, condition) {
  return {
    id: ++lastRuleId,
    action: { type },
    condition: { resourceTypes: ["main_frame"], ...condition },
  };
}

/**
 * Chrome brings a tab that a script opens to the front.
 * @param {number[]} opened
 * @param {chrome.tabs.Tab[]} before
 */
async function restoreFront(opened, before) {
  const inFront = await chrome.tabs.query({ active: true });
  if (!inFront.some(({ id }) => opened.includes(id ?? -1))) return;
  await Promise.allSettled(before.map(({ id }) => chrome.tabs.update(id, { active: true })));
}

/**
 * A new tab belongs in the group, unless it was bound for a site that is not allowed.
 * @param {Turn} turn
 * @param {number} id
 * @param {boolean} isFenced the fence must stand until the tab's last redirect
 */
async function adopt(turn, id, isFenced) {
  const hasArrived = async () => {
    const { status, url = "", pendingUrl } = await chrome.tabs.get(id);
    return status === "complete" || (!pendingUrl && /^https?:/.test(url));
  };
  if (isFenced) await turn.call.until(hasArrived, ARRIVAL_LIMIT_MS, LOOK_EVERY_MS).catch(() => {});
  const tab = await chrome.tabs.get(id);
  const url = tab.pendingUrl || tab.url || "";
  try {
    if (/^https?:/.test(url)) await turn.call.mayRead(url);
  } catch (refusal) {
    const { problem } = asFault(refusal);
    if (problem.code === "DOMAIN_BLOCKED") {
      turn.blocked = problem;
      turn.opened = turn.opened.filter((other) => other !== id);
      return chrome.tabs.remove(id);
    }
  }
  return addToGroup(tab);
}

chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
  Driver.turnIn(sourceTabId)?.opened.push(tabId);
});
