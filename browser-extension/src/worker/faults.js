// The failures that the browser itself finds. Those of policy come worded from the device.

const LOOK_AGAIN = "Take a new snapshot, and use an id from it.";

/** @satisfies {Record<string, [code: string, message: string, remedy: string]>} */
const WORDS = {
  paused: [
    "BROWSER_PAUSED",
    "The person has paused the extension.",
    "Ask them to resume it in its side panel.",
  ],
  cancelled: ["CANCELLED", "The call was given up.", "Look at the page before you repeat it."],
  humanSpace: ["HUMAN_SPACE", "The tab is not in the AI group.", "Open one with browser_open_tab."],
  ownerPage: [
    "OWNER_PAGE",
    "This is one of Fleetbridge's own pages, which only its owner may read or use.",
    "Ask the owner to do it.",
  ],
  noTab: ["NOT_FOUND", "That tab is not open.", "browser_list_tabs shows those that are."],
  noDialog: ["NOT_FOUND", "No dialog is open in the tab.", "browser_get_page_state shows one."],
  noHistory: ["NOT_FOUND", "The tab has no page in that direction.", "Use browser_navigate."],
  noDownload: ["TIMED_OUT", "No download began.", "browser_list_downloads shows a late one."],
  dialog: ["DIALOG_OPEN", "A dialog stops the page: %s.", "Answer it with browser_handle_dialog."],
  address: [
    "INVALID_ARGUMENT",
    "The url is not a whole address.",
    "Start it with https:// or http://.",
  ],
  selector: ["INVALID_ARGUMENT", "The selector is not valid CSS.", "Correct it, or use text."],
  secret: [
    "POLICY_DENIED",
    "The selector tests an attribute that holds a password in this page.",
    "Find the element by its text, role, id or name.",
  ],
  unfit: ["INVALID_ARGUMENT", "%s.", "Check the element with browser_get_element_state."],
  format: [
    "INVALID_ARGUMENT",
    "The %s field does not take that value.",
    "Write it as HTML does: 2027-01-31, 14:30, 2027-01-31T14:30, #ff8800 or a number in its range.",
  ],
  option: ["NOT_FOUND", "No option has that label or value.", "Choose from %s."],
  stale: ["ELEMENT_STALE", "%s is not in the page any more.", LOOK_AGAIN],
  gone: ["ELEMENT_STALE", "The page was replaced during the call.", LOOK_AGAIN],
  hidden: ["ELEMENT_HIDDEN", "%s is hidden.", "Open the menu or section that holds it."],
  boxless: ["ELEMENT_BOXLESS", "%s has no area.", "Use an element inside it or around it."],
  disabled: ["ELEMENT_DISABLED", "%s is disabled or read-only.", "Do what enables it first."],
  obscured: ["ELEMENT_OBSCURED", "%s is covered or out of reach.", "Close what covers it."],
  navigation: ["NAVIGATION_FAILED", "The page did not load: %s.", "Check the address."],
  unreadable: [
    "NAVIGATION_FAILED",
    "The tab shows an error, or a page that Chrome keeps extensions out of.",
    "Load another page with browser_navigate.",
  ],
  silent: [
    "TIMED_OUT",
    "The page does not answer. It may be busy, asleep or behind a dialog.",
    "Try again, or ask the person to look at the tab.",
  ],
  debugger: [
    "DEBUGGER_FAILED",
    "Chrome's debugger refused: %s",
    "Try again. Another extension's frame in the page, such as a password menu, can cause this.",
  ],
  failed: ["INTERNAL", "The extension failed: %s", "Look at the page before you repeat the call."],
};

/** @typedef {keyof typeof WORDS} Kind */

export class Fault extends Error {
  /**
   * @param {Problem} problem
   * @param {Kind} [kind] none if the device refused
   */
  constructor(problem, kind) {
    super(problem.message);
    this.problem = problem;
    this.kind = kind;
  }
}

/** @param {Kind} kind */
export function fault(kind, detail = "") {
  const [code, message, remedy] = WORDS[kind];
  /** @param {string} text */
  const filled = (text) => text.replace("%s", () => detail);
  return new Fault({ code, message: filled(message), remedy: filled(remedy) }, kind);
}

/** @param {unknown} error */
export function asFault(error) {
  return error instanceof Fault ? error : fault("failed", String(error));
}
