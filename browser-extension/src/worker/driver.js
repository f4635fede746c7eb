// Chrome's debugger on one tab. It gives real input without the person's mouse or focus.

import { inTime } from "./call.js";
import { dialogOpened, dialogs, unlessDialog } from "./dialogs.js";
import { closeDocuments } from "./documents.js";
import { asFault, Fault, fault } from "./faults.js";
import { isHeadingForOwnerPage } from "./owner-pages.js";

/** @import { Call } from "./call.js" */

const COMMAND_PATIENCE_MS = 30_000;

/** @type {Map<number, Driver>} */
const drivers = new Map();

/** What has happened in a tab since a call took its turn there. */
export class Turn {
  /** @type {Set<string>} */
  requests = new Set();
  /** @type {number[]} */
  opened = [];
  /** @type {number | undefined} the file input whose chooser was kept from opening */
  chooser;
  /** @type {Problem | undefined} why a navigation was stopped */
  blocked;
  /** @type {string | undefined} the address of a download that the page began */
  download;

  /** @param {Call} call */
  constructor(call) {
    this.call = call;
  }
}

export class Driver {
  /** @type {Turn | undefined} */
  turn;
  /** @type {"no" | "begun" | "parsed"} */
  loading = "no";
  #mainFrame = "";
  #isAttached = false;
  /** @type {Promise<unknown> | undefined} */
  #drawing;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {number} tabId */
  constructor(tabId) {
    this.tabId = tabId;
  }

  /**
   * Runs work on a tab after all that came before it. A tab of the group stays attached, so that
   * its dialogs are noticed.
   * @template T
   * @param {Call} call
   * @param {TabFacts} tab
   * @param {(driver: Driver, turn: Turn) => Promise<T>} work
   */
  static use(call, tab, work) {
    const driver = drivers.get(tab.id) ?? new Driver(tab.id);
    drivers.set(tab.id, driver);
    const done = driver.#queue.then(async () => {
      call.check();
      try {
        await driver.#attach();
        driver.turn = new Turn(call);
        return await work(driver, driver.turn);
      } finally {
        driver.turn = undefined;
        if (driver.#drawing) driver.send("Page.stopScreencast").catch(() => {});
        driver.#drawing = undefined;
        if (!tab.in_group && !dialogs.has(tab.id)) await driver.#detach();
      }
    });
    driver.#queue = done.catch(() => {});
    return done;
  }

  /** @param {number} tabId */
  static turnIn(tabId) {
    return drivers.get(tabId)?.turn;
  }

  /** @param {number} [tabId] none for every tab */
  static release(tabId) {
    closeDocuments(tabId);
    for (const driver of drivers.values()) {
      if (tabId === undefined || driver.tabId === tabId) {
        if (tabId !== undefined) driver.turn?.call.cancel();
        void driver.#detach();
      }
    }
  }

  async #attach() {
    if (this.#isAttached) return;
    await chrome.debugger.attach({ tabId: this.tabId }, "1.3").catch(debuggerFault);
    this.#isAttached = true;
    this.loading = "no";
    try {
      const [{ frameTree }] = await Promise.all([
        this.send("Page.getFrameTree"),
        this.send("Page.enable"),
        this.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
        this.send("Fetch.enable", { patterns: [{ resourceType: "Document" }] }),
        // Without this a tab in the background draws nothing, and its timers crawl.
        this.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      ]);
      this.#mainFrame = frameTree.frame.id;
    } catch (error) {
      await this.#detach();
      throw error;
    }
  }

  async #detach() {
    if (!this.#isAttached) return;
    this.detached();
    await chrome.debugger.detach({ tabId: this.tabId }).catch(() => {});
  }

  detached() {
    this.#isAttached = false;
    this.loading = "no";
    dialogs.delete(this.tabId);
  }

  /**
   * @param {string} method
   * @param {Record<string, unknown>} [params]
   * @returns {Promise<any>} whatever the DevTools protocol gives for the method
   */
  send(method, params) {
    const sent = chrome.debugger.sendCommand({ tabId: this.tabId }, method, params);
    return unlessDialog(this.tabId, inTime(sent.catch(debuggerFault), COMMAND_PATIENCE_MS));
  }

  /**
   * A tab in the background is composited only while something records it. Until then it gives no
   * picture, Chrome does not know where its frames lie, and it has one animation frame a second.
   * A mouse move waits for the next of those, as do the page's timers after a click or a key.
   * It lasts until the end of the turn.
   */
  keepDrawn() {
    this.#drawing ??= this.send("Page.startScreencast", {
      maxWidth: 1,
      maxHeight: 1,
      everyNthFrame: 1000,
    });
    return this.#drawing;
  }

  get isDrawn() {
    return this.#drawing !== undefined;
  }

  /**
   * Sends events together. Awaiting a mouse move alone would wait for the next frame.
   * @param {string} method
   * @param {Record<string, unknown>[]} events
   */
  async input(method, events) {
    this.turn?.call.check();
    if (isHeadingForOwnerPage(this.tabId)) throw fault("ownerPage");
    await Promise.all(events.map((event) => this.send(`Input.${method}`, event)));
  }

  /**
   * @param {string} method
   * @param {any} event
   */
  notice(method, event) {
    const isMain = event.frameId === this.#mainFrame;
    const { turn } = this;
    if (method === "Fetch.requestPaused") void this.#judge(event, isMain);
    else if (method === "Page.javascriptDialogOpening") dialogOpened(this.tabId, event);
    else if (method === "Page.javascriptDialogClosed") dialogs.delete(this.tabId);
    else if (method === "Page.frameStartedLoading" && isMain) this.loading = "begun";
    else if (method === "Page.frameStoppedLoading" && isMain) this.loading = "no";
    else if (method === "Page.domContentEventFired" && this.loading !== "no")
      this.loading = "parsed";
    else if (!turn) return;
    else if (method === "Page.fileChooserOpened") turn.chooser = event.backendNodeId ?? 0;
    else if (method === "Page.downloadWillBegin") turn.download = event.url;
    else if (method === "Network.requestWillBeSent" && /^(XHR|Fetch)$/.test(event.type))
      turn.requests.add(event.requestId);
    else if (/^Network.loading(Finished|Failed)$/.test(method))
      turn.requests.delete(event.requestId);
  }

  /**
   * Stops a call's navigation, at any redirect, before it reaches a site that is not allowed.
   * @param {{requestId: string, request: {url: string}}} paused
   * @param {boolean} isMain
   */
  async #judge({ requestId, request }, isMain) {
    const { turn } = this;
    let verdict = this.send.bind(this, "Fetch.continueRequest", { requestId });
    try {
      if (turn && isMain) await turn.call.mayRead(request.url);
    } catch (error) {
      if (turn) turn.blocked = asFault(error).problem;
      verdict = this.send.bind(this, "Fetch.failRequest", { requestId, errorReason: "Aborted" });
    }
    await verdict().catch(() => {});
  }
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function debuggerFault(error) {
  throw error instanceof Fault
    ? error
    : fault("debugger", error instanceof Error ? error.message : "");
}

chrome.debugger.onEvent.addListener(({ tabId }, method, event) => {
  drivers.get(tabId ?? -1)?.notice(method, event ?? {});
});

chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
  drivers.get(tabId ?? -1)?.detached();
  // Cancel on Chrome's "is debugging this browser" bar means stop, so it must not attach again.
  if (reason === "canceled_by_user") void chrome.storage.local.set({ paused: true });
});

chrome.tabs.onRemoved.addListener((tabId) => drivers.delete(tabId));
