// The requests that give input to a page.

import { dialogs } from "./dialogs.js";
import { delivered, perform } from "./effects.js";
import { fault } from "./faults.js";
import { admit, dialogOf, focusedFrame, frameHolding, topFrame } from "./frames.js";
import { pointAt, strike } from "./input.js";

/** @import { Call } from "./call.js" */
/** @import { Scene } from "./effects.js" */
/** @import { Frame } from "./frames.js" */

const CHOOSER_PATIENCE_MS = 2000;

/**
 * Acts in the document that holds the element, once the device allows its site.
 * @template {object | void} T
 * @param {Call} call
 * @param {Target} target
 * @param {(scene: Scene, frame: Frame) => Promise<T>} action
 * @param {(call: Call, top: Frame) => Promise<Frame>} otherwise the document if there is no element
 */
export function actOn(call, target, action, otherwise = async (_, top) => top) {
  return perform(call, target, async (scene) => {
    const top = await topFrame(call, scene.tab);
    const { element, expect } = target;
    if (expect?.selector)
      await top.doc.run("sightings", { selector: expect.selector, timeout_ms: 0 });
    const frame = await (element ? frameHolding(call, top, element) : otherwise(call, top));
    await Promise.all([call.ask({ act: frame.site }), scene.driver.keepDrawn()]);
    return action(scene, frame);
  });
}

/**
 * @param {Call} call
 * @param {Target & {element: string, clicks: number}} params
 */
export function point(call, params) {
  return actOn(call, params, (scene, frame) =>
    pointAt(scene, frame, params.element, params.clicks),
  );
}

/**
 * @param {Call} call
 * @param {Target & {element: string, text: string, append: boolean, submit?: Key}} params
 */
export function type(call, params) {
  const { element, text, append, submit } = params;
  return actOn(call, params, async (scene, { doc }) => {
    if (await doc.run("prepareTyping", element, text, append)) {
      await delivered(scene, scene.driver.input("insertText", [{ text }]));
    }
    if (!submit) return;
    // The text may have made the page move the focus, or open a dialog.
    const staysHere = await doc.run("focusedFrame").then(
      (frame) => !frame,
      () => false,
    );
    if (!staysHere)
      throw fault("unfit", "The text was typed, but the page then took the focus away");
    await strike(scene, submit);
  });
}

/**
 * @param {Call} call
 * @param {Target & {key: Key}} params
 */
export function press(call, params) {
  /** @type {(scene: Scene, frame: Frame) => Promise<void>} */
  const action = async (scene, { doc }) => {
    if (params.element) await doc.run("focus", params.element);
    await strike(scene, params.key);
  };
  return actOn(call, params, action, focusedFrame);
}

/**
 * @param {Call} call
 * @param {Target & {element: string, values: string[]}} params
 */
export function select(call, params) {
  return actOn(call, params, async (scene, { doc }) => {
    await delivered(scene, doc.run("choose", params.element, params.values));
  });
}

/**
 * @param {Call} call
 * @param {Target & Point} params
 */
export function scroll(call, params) {
  const { element, x, y } = params;
  return actOn(call, params, (_, { doc }) => doc.run("scrollContent", element, { x, y }));
}

/**
 * @param {Call} call
 * @param {Target & {accept: boolean, text?: string}} params
 */
export function answerDialog(call, params) {
  return perform(call, params, async ({ tab, driver }) => {
    const dialog = await dialogOf(call, tab);
    if (!dialog) throw fault("noDialog");
    // Dismissing is always possible, or a frame that must not be used could stop the tab for good.
    if (params.accept) {
      await admit(call, tab.id, dialog.site);
      await call.ask({ act: dialog.site });
    }
    await driver
      .send("Page.handleJavaScriptDialog", { accept: params.accept, promptText: params.text })
      .catch((error) => {
        if (!dialogs.has(tab.id)) throw error;
      });
  });
}

/**
 * The device sends the bytes that it read under its own policy, so Chrome opens no path.
 * @param {Call} call
 * @param {Target & {element: string, files: Upload[]}} params
 */
export function upload(call, params) {
  return actOn(call, params, async (scene, frame) => {
    const { doc } = frame;
    try {
      if (await doc.run("awaitChooser", params.element)) {
        const found = () => handOverChooser(scene).then(() => doc.run("hasChooser"));
        await pointAt(scene, frame, params.element, 1, () =>
          call.until(found, CHOOSER_PATIENCE_MS, 20),
        );
      }
      await delivered(scene, doc.run("giveFiles", params.files));
    } finally {
      doc.run("forgetChooser").catch(() => {});
    }
  });
}

/**
 * Shows the page scripts a file input that is in no document, which only the debugger has seen.
 * @param {Scene} scene
 */
async function handOverChooser({ driver, turn }) {
  const backendNodeId = turn.chooser;
  turn.chooser = undefined;
  if (!backendNodeId) return;
  const { object } = await driver.send("DOM.resolveNode", { backendNodeId });
  await driver.send("Runtime.callFunctionOn", {
    objectId: object.objectId,
    functionDeclaration:
      'function () { dispatchEvent(new FocusEvent("fleetbridge-chooser", { relatedTarget: this })); }',
  });
}
