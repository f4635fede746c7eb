// The badge and the virtual cursor. They are drawn by CSS in a closed shadow root outside the body,
// so they are in nobody's text, and they take no input.

const OVERLAY_CSS = `
  :host { all: initial !important; position: fixed !important; inset: 0 !important;
    z-index: 2147483647 !important; pointer-events: none !important; }
  :host::before { content: "Fleetbridge AI"; position: absolute; top: 8px; right: 8px;
    padding: 3px 10px; border-radius: 12px; background: #6d28d9; color: white;
    font: 600 12px system-ui, sans-serif; }
  div { position: absolute; width: 16px; height: 22px; background: #6d28d9;
    clip-path: polygon(0 0, 100% 62%, 52% 66%, 22% 100%); translate: -20px -20px; }`;

/** @type {HTMLElement | null} */
let overlay = null;
/** @type {HTMLElement | null} */
let virtualCursor = null;

/** @param {Point} [point] */
function showOverlay(point) {
  if (!document.body) return;
  if (!overlay || !virtualCursor) {
    overlay = document.createElement("fleetbridge-overlay");
    overlay.ariaHidden = "true";
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(OVERLAY_CSS);
    const root = overlay.attachShadow({ mode: "closed" });
    root.adoptedStyleSheets = [sheet];
    virtualCursor = root.appendChild(document.createElement("div"));
  }
  if (!overlay.isConnected) document.documentElement.append(overlay);
  if (point) virtualCursor.style.translate = `${point.x}px ${point.y}px`;
}
