// The mouse and the keyboard.

import { delivered } from "./effects.js";
import { fault } from "./faults.js";

/** @import { Scene } from "./effects.js" */
/** @import { Frame } from "./frames.js" */

const ARRIVAL_LIMIT_MS = 5000;
/** Command or Control, with which a link opens its tab in the background. */
const BACKGROUND_KEY = navigator.userAgent.includes("Macintosh") ? 4 : 2;

/**
 * Keeps a file chooser off the person's screen while input is given.
 * @param {Scene} scene
 * @param {() => Promise<unknown>} input
 */
async function withoutChooser(scene, input) {
  /** @param {boolean} enabled */
  const intercept = (enabled) =>
    scene.driver.send("Page.setInterceptFileChooserDialog", { enabled });
  await intercept(true);
  try {
    await delivered(scene, input());
  } finally {
    intercept(false).catch(() => {});
  }
}

/**
 * @param {Scene} scene
 * @param {Frame} frame
 * @param {string} element
 * @param {number} clicks
 * @param {() => Promise<unknown>} [then] runs while file choosers are still held back
 */
export async function pointAt(scene, frame, element, clicks, then) {
  const { call, driver } = scene;
  const [frames, newTab] = await Promise.all([
    frame.doc.run("frames"),
    clicks ? frame.doc.run("newTabAddress", element) : null,
  ]);
  if (newTab) await call.mayRead(newTab);
  const modifiers = newTab ? BACKGROUND_KEY : 0;
  const aim = () => aimAt(frame, element, clicks > 0);
  /** @param {Point} point */
  const click = (point) =>
    withoutChooser(scene, () =>
      driver.input("dispatchMouseEvent", mouseEvents(point, clicks, modifiers)).then(then),
    );
  if (!frame.holder && !frames.length) return click(await aim());
  // Chrome picks the frame for an event by where each was last drawn, which may be out of date.
  let point = { x: 0, y: 0 };
  const arrives = async () => {
    point = await aim();
    await driver.input("dispatchMouseEvent", mouseEvents(point, 0));
    return frame.doc.run("hasPointerArrived");
  };
  if (!(await call.until(arrives, ARRIVAL_LIMIT_MS))) throw fault("obscured", element);
  return click(point);
}

/**
 * Where the element is in the tab. The virtual cursor goes there.
 * @param {Frame} frame
 * @param {string} element
 * @param {boolean} mustBeEnabled
 */
async function aimAt(frame, element, mustBeEnabled) {
  let point = await frame.doc.run("aim", element, mustBeEnabled);
  let outer = frame;
  while (outer.holder) {
    point = await outer.holder.frame.doc.run("aimThrough", outer.holder.id, point);
    outer = outer.holder.frame;
  }
  await outer.doc.run("showOverlay", point);
  return point;
}

/**
 * @param {Point} point
 * @param {number} clicks
 */
function mouseEvents(point, clicks, modifiers = 0) {
  /** @type {Record<string, unknown>[]} */
  const events = [{ type: "mouseMoved", ...point }];
  for (let clickCount = 1; clickCount <= clicks; clickCount++) {
    const press = { ...point, button: "left", clickCount, modifiers };
    events.push(
      { type: "mousePressed", buttons: 1, ...press },
      { type: "mouseReleased", ...press },
    );
  }
  return events;
}

/**
 * @param {Scene} scene
 * @param {Key} chord
 */
export function strike(scene, { key, code, key_code, text, modifiers }) {
  const event = { key, code, windowsVirtualKeyCode: key_code, modifiers };
  const down = { type: text ? "keyDown" : "rawKeyDown", text, ...event };
  return withoutChooser(scene, () =>
    scene.driver.input("dispatchKeyEvent", [down, { type: "keyUp", ...event }]),
  );
}
