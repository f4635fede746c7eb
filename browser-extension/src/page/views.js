// A document as lines: its accessibility snapshot, its text or its outline.

const MAX_VIEW_CHARS = 2_000_000;
const MAX_VIEW_DEPTH = 500;
const MAX_OPTIONS_SHOWN = 20;
const TEXT_LINES = /.{1,400}(?= |$)|.{1,400}/gsu;
const REGION_ROLES = setOf(
  "alert alertdialog complementary dialog form group main menu navigation radiogroup search table tablist tabpanel tree",
);

class View {
  /**
   * Runs of lines, and the frames between them.
   * @type {(string | FrameRef)[]}
   */
  parts = [];
  partial = false;
  #lines = "";
  #text = "";
  #chars = 0;
  #indent = "";
  #kind;

  /** @param {ViewKind} kind */
  constructor(kind) {
    this.#kind = kind;
    const root = document.body ?? document.documentElement;
    if (root) this.#visit(root, 0, "auto", false);
    this.#endPart();
  }

  /**
   * @param {Element} element
   * @param {number} depth
   * @param {string} outerCursor
   * @param {boolean} named whether a line already holds the text here
   */
  #visit(element, depth, outerCursor, named) {
    if (this.#chars > MAX_VIEW_CHARS || depth > MAX_VIEW_DEPTH) {
      this.partial = true;
      return;
    }
    const style = getComputedStyle(element);
    const { display, cursor } = style;
    if (display === "none" || (display !== "contents" && !element.checkVisibility())) return;
    const shown = style.visibility === "visible";
    if (isFrame(element)) {
      if (isVisible(element)) {
        this.#endPart();
        this.parts.push(frameRef(element));
      }
      return;
    }
    const cell = display === "table-cell";
    const block = element.localName === "br" || !(cell || /^(inline|contents|ruby)/.test(display));
    if (block) this.#endText();
    if (cell && this.#text.trim()) this.#text += " | ";
    const indent = this.#indent;
    const clickable = cursor === "pointer" && outerCursor !== "pointer";
    const said = shown && this.#announce(element, clickable);
    if (!/^(select|textarea)$/.test(element.localName)) {
      const folded = element instanceof HTMLDetailsElement && !element.open;
      const silent = named || said || !shown || folded;
      for (const child of drawnChildren(element)) {
        if (child instanceof Element) this.#visit(child, depth + 1, cursor, named || said);
        else if (child instanceof Text && !silent) this.#addText(child.data, style);
      }
    }
    if (block || indent !== this.#indent) this.#endText();
    this.#indent = indent;
  }

  /**
   * Gives the element a line if it merits one, and tells whether that line holds its text.
   * @param {Element} element
   * @param {boolean} clickable
   */
  #announce(element, clickable) {
    if (this.#kind === "text") return false;
    if (this.#kind === "dom") {
      const id = element.getAttribute("id");
      const classes = [...element.classList].slice(0, 4).map((name) => `.${name}`);
      const line = tidy(`${element.localName}${id ? `#${id}` : ""}${classes.join("")}`);
      this.#open(`[${idOf(element)}] ${shorten(line, MAX_NAME_CHARS)}`);
      return false;
    }
    if (element instanceof HTMLLabelElement && element.control && isShown(element.control)) {
      return tidy(contentOf(element)) === nameOf(element.control, "textbox");
    }
    const role = roleOf(element);
    if (REGION_ROLES.has(role)) {
      const name = shorten(givenName(element), MAX_NAME_CHARS);
      this.#open(`${role}${name && ` ${JSON.stringify(name)}`}:`);
      return false;
    }
    const control = CONTROL_ROLES.has(role) || clickable || element.hasAttribute("onclick");
    if (!control && !/^(heading|img|progressbar)$/.test(role)) return false;
    const name = nameOf(element, role);
    if (!control && role === "img" && !name) return false;
    const id = control ? `[${idOf(element)}] ` : "";
    this.#endText();
    this.#addLine(`${id}${role || "clickable"} ${JSON.stringify(name)}${detailsOf(element)}`);
    return (
      !FIELD_ROLES.has(role) && name.length <= MAX_NAME_CHARS && !element.hasAttribute("aria-label")
    );
  }

  /** @param {string} line heads the lines that follow, which are indented */
  #open(line) {
    this.#endText();
    this.#addLine(line);
    this.#indent = `${this.#indent} `.slice(0, 20);
  }

  /**
   * @param {string} text
   * @param {CSSStyleDeclaration} style
   */
  #addText(text, style) {
    if (text.length > MAX_VIEW_CHARS) this.partial = true;
    const kept = text.slice(0, MAX_VIEW_CHARS);
    const breaks = kept.includes("\n") && style.whiteSpaceCollapse !== "collapse";
    for (const [index, line] of (breaks ? kept.split("\n") : [kept]).entries()) {
      if (index > 0) this.#endText();
      this.#text += line;
    }
    this.#chars += kept.length;
  }

  /** Text is quoted among elements, so that a page cannot pass its words off as one. */
  #endText() {
    if (!this.#text) return;
    const lines = tidy(this.#text).match(TEXT_LINES) ?? [];
    this.#text = "";
    for (const line of lines) {
      this.#chars -= line.length;
      this.#addLine(this.#kind === "text" ? line.trim() : JSON.stringify(line.trim()));
    }
  }

  /** @param {string} line */
  #addLine(line) {
    this.#lines += `${this.#indent}${line}\n`;
    this.#chars += line.length;
  }

  #endPart() {
    this.#endText();
    this.parts.push(this.#lines);
    this.#lines = "";
  }
}

/**
 * What follows an element's name on its line.
 * @param {Element} element
 */
function detailsOf(element) {
  const value = fieldValue(element);
  const details = [
    value && `value=${JSON.stringify(value)}`,
    isTextField(element) && value === undefined && "password",
    checkedOf(element) && "checked",
    selectedOf(element) && "selected",
    ariaFlag(element, "aria-expanded") && "expanded",
    ariaFlag(element, "aria-invalid") && "invalid",
    element.hasAttribute("required") && "required",
    isDisabled(element) && "disabled",
    element instanceof HTMLSelectElement && `options=${optionsOf(element)}`,
    element instanceof HTMLAnchorElement && shortAddress(shownAddress(element.href)),
  ].filter(Boolean);
  return details.length ? ` ${details.join(" ")}` : "";
}

/** @param {HTMLSelectElement} select */
function optionsOf(select) {
  const labels = [...select.options]
    .slice(0, MAX_OPTIONS_SHOWN)
    .map(({ label }) => shorten(label, 40));
  const more = select.options.length - labels.length;
  return `${JSON.stringify(labels)}${more ? ` and ${more} more` : ""}`;
}

/** @param {string} href */
function shortAddress(href) {
  const short = href.startsWith(`${origin}/`) ? href.slice(origin.length) : href;
  return /^(\/|https?:|mailto:|tel:)\S*$/.test(short) ? shorten(short, MAX_VALUE_CHARS) : "";
}
