// Runs an action in a tab, waits for the page to take it in, and reports what came of it.

import { dialogs } from "./dialogs.js";
import { documentIn } from "./documents.js";
import { Driver } from "./driver.js";
import { asFault } from "./faults.js";
import { dialogOf, topFrame } from "./frames.js";
import { mindingNewTabs } from "./new-tabs.js";
import { comesTrue, viewOf } from "./reading.js";
import { drivableTab, tabFacts } from "./tabs.js";

/** @import { Call } from "./call.js" */
/** @import { Turn } from "./driver.js" */

const PARSE_LIMIT_MS = 20_000;
const LOAD_LIMIT_MS = 2000;
const REQUESTS_LIMIT_MS = 1500;
const QUIET_MS = 20;
const STILLNESS_LIMIT_MS = 300;

/** @typedef {{call: Call, tab: TabFacts, driver: Driver, turn: Turn}} Scene */

/**
 * @template {object | void} T
 * @param {Call} call
 * @param {Target} target
 * @param {(scene: Scene) => Promise<T>} action
 */
export async function perform(call, { tab: tabId, expect, allowed }, action) {
  const tab = await drivableTab(call, tabId);
  // Chrome refuses the debugger on its own pages, and the device has the words for that.
  if (!/^(https?|blob):|^about:blank$/.test(tab.url)) await call.mayRead(tab.url);
  return Driver.use(call, tab, async (driver, turn) => {
    const scene = { call, tab, driver, turn };
    const extra = await mindingNewTabs(turn, allowed, async () => {
      const result = await action(scene);
      await settle(scene);
      return result;
    });
    const verified = expect && (await comesTrue(call, tabId, expect).catch(notVerified));
    const { opened, blocked, chooser } = turn;
    return {
      ...extra,
      ...(await aftermath(call, tab)),
      verified,
      opened,
      blocked,
      chooser: chooser !== undefined,
    };
  });
}

/**
 * The action has run, so a page that cannot be checked must not look like a failure to act.
 * @param {unknown} error
 */
function notVerified(error) {
  if (asFault(error).kind === "selector") throw error;
  return false;
}

/**
 * Input that opens a dialog, or closes its tab, has been delivered though it is never acknowledged.
 * @param {Scene} scene
 * @param {Promise<unknown>} input
 */
export function delivered({ tab }, input) {
  return input.catch(async (error) => {
    const { kind } = asFault(error);
    const closed =
      kind === "debugger" &&
      (await tabFacts(tab.id).then(
        () => false,
        () => true,
      ));
    if (kind !== "dialog" && kind !== "gone" && !closed) throw error;
  });
}

/** @param {Scene} scene */
async function settle({ call, tab, driver, turn }) {
  /**
   * @param {() => boolean} condition
   * @param {number} limitMs
   */
  const until = (condition, limitMs) =>
    call.until(() => dialogs.has(tab.id) || condition(), limitMs);
  const stillness = () =>
    documentIn(tab.id, 0)
      .then((doc) => doc.run("stillness", QUIET_MS, STILLNESS_LIMIT_MS, driver.isDrawn))
      .catch(() => {});
  if (driver.loading === "no") await stillness();
  if (driver.loading === "no" && !turn.requests.size) return;
  await until(() => driver.loading !== "begun", PARSE_LIMIT_MS);
  await until(() => driver.loading !== "parsed", LOAD_LIMIT_MS);
  await until(() => !turn.requests.size, REQUESTS_LIMIT_MS);
  await stillness();
}

/**
 * @param {Call} call
 * @param {TabFacts} before
 */
async function aftermath(call, before) {
  let tab = before;
  try {
    tab = await tabFacts(tab.id);
    const top = await topFrame(call, tab);
    const [page] = await Promise.all([viewOf(call, top, "snapshot"), top.doc.run("showOverlay")]);
    return { tab, page };
  } catch (error) {
    const dialog = await dialogOf(call, tab);
    return dialog ? { tab, dialog } : { tab, withheld: asFault(error).problem };
  }
}
