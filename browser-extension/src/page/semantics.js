// What an element is, what it is called and what state it is in.

const MAX_NAME_CHARS = 150;
const MAX_VALUE_CHARS = 200;

/** @type {Map<string, string>} */
const TAG_ROLES = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    button: "button",
    dialog: "dialog",
    fieldset: "group",
    form: "form",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    img: "img",
    li: "listitem",
    main: "main",
    nav: "navigation",
    ol: "list",
    option: "option",
    progress: "progressbar",
    summary: "button",
    table: "table",
    td: "cell",
    textarea: "textbox",
    th: "columnheader",
    tr: "row",
    ul: "list",
  }),
);

/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  checkbox: "checkbox",
  file: "file",
  image: "button",
  number: "spinbutton",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button",
};

/** @param {string} words */
const setOf = (words) => new Set(words.split(" "));
const FIELD_ROLES = setOf("textbox searchbox combobox listbox spinbutton slider file");
const CONTROL_ROLES = FIELD_ROLES.union(
  setOf(
    "button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio treeitem",
  ),
);

/** @param {Element} element */
function roleOf(element) {
  const declared = element.getAttribute("role")?.match(/[a-z]+/)?.[0];
  if (declared && declared !== "none" && declared !== "presentation") return declared;
  if (element.localName === "a") return element.hasAttribute("href") ? "link" : "";
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? "textbox";
  if (element instanceof HTMLSelectElement) return element.multiple ? "listbox" : "combobox";
  return isEditor(element) ? "textbox" : (TAG_ROLES.get(element.localName) ?? "");
}

/** @param {Element} element */
function isEditor(element) {
  return (
    element.hasAttribute("contenteditable") &&
    /** @type {HTMLElement} */ (element).isContentEditable
  );
}

/** @param {Element} element */
function isTextField(element) {
  return (
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement &&
      /^(text|search|url|tel|email|password|number)$/.test(element.type))
  );
}

/** @param {string} text */
function tidy(text) {
  return text.replace(/\s+/g, " ").trim().toWellFormed();
}

/**
 * @param {string} text
 * @param {number} limit
 */
function shorten(text, limit) {
  return (text.length > limit ? `${text.slice(0, limit)}…` : text).toWellFormed();
}

/**
 * @param {Element} element
 * @param {string} role
 */
function nameOf(element, role) {
  const name =
    givenName(element) ||
    (FIELD_ROLES.has(role) ? "" : tidy(contentOf(element))) ||
    element.getAttribute("placeholder") ||
    element.getAttribute("title") ||
    (FIELD_ROLES.has(role) && element.getAttribute("name")) ||
    "";
  return shorten(name, MAX_NAME_CHARS);
}

/**
 * The name that ARIA, a label or an attribute gives.
 * @param {Element} element
 */
function givenName(element) {
  if (element.hasAttribute("aria-labelledby")) {
    const named = tidy((element.ariaLabelledByElements ?? []).map(contentOf).join(" "));
    if (named) return named;
  }
  const declared = element.getAttribute("aria-label") || element.getAttribute("alt");
  if (declared) return tidy(declared);
  if (element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type)) {
    return tidy(element.value || element.type);
  }
  return tidy(labelsOf(element).map(contentOf).join(" "));
}

/** @type {Map<Element, HTMLLabelElement[]> | null} */
let labelIndex = null;

/**
 * `element.labels` searches the whole document, which is quadratic on a long form.
 * @param {Element} element
 */
function labelsOf(element) {
  if (!/^(input|select|textarea|button|progress)$/.test(element.localName)) return [];
  if (element.getRootNode() !== document) {
    const { labels } = /** @type {HTMLInputElement} */ (element);
    return [...(labels ?? [])];
  }
  if (!labelIndex) {
    const labels = [...document.querySelectorAll("label")];
    labelIndex = Map.groupBy(labels, (label) => label.control ?? label);
    queueMicrotask(() => {
      labelIndex = null;
    });
  }
  return labelIndex.get(element) ?? [];
}

/**
 * The start of the text within, without that of fields.
 * @param {Element} element
 * @returns {string}
 */
function contentOf(element) {
  let text = "";
  for (const child of drawnChildren(element)) {
    if (text.length > 20 * MAX_NAME_CHARS) break;
    if (child instanceof Text) {
      text += child.data;
    } else if (
      child instanceof Element &&
      !/^(select|textarea|style|script)$/.test(child.localName)
    ) {
      const { display, visibility } = getComputedStyle(child);
      if (display === "none" || visibility !== "visible") continue;
      const own = child.getAttribute("aria-label") ?? child.getAttribute("alt");
      text +=
        own === null && display === "inline" ? contentOf(child) : ` ${own ?? contentOf(child)} `;
    }
  }
  return text;
}

/** @param {Element} element */
function fieldValue(element) {
  const value = wholeValue(element);
  return value === undefined ? undefined : shorten(value, MAX_VALUE_CHARS);
}

/** @param {Element} element */
function wholeValue(element) {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (/^(hidden|checkbox|radio|button|submit|reset|image)$/.test(element.type)) return undefined;
    if ("files" in element && element.files) {
      return [...element.files].map((file) => file.name).join(", ");
    }
    return isSecret(element) ? undefined : element.value;
  }
  if (isEditor(element)) return tidy(contentOf(element));
  if (element instanceof HTMLProgressElement) return String(element.value);
  return element.getAttribute("aria-valuenow") ?? undefined;
}

/** @param {Element} element */
function checkedOf(element) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    return element.checked;
  }
  return ariaFlag(element, "aria-checked") ?? ariaFlag(element, "aria-pressed");
}

/** @param {Element} element */
function selectedOf(element) {
  return element instanceof HTMLOptionElement
    ? element.selected
    : ariaFlag(element, "aria-selected");
}

/**
 * @param {Element} element
 * @param {string} attribute
 */
function ariaFlag(element, attribute) {
  const value = element.getAttribute(attribute);
  return value === null ? undefined : value === "true";
}

/** @param {Element} element */
function stateOf(element) {
  const role = roleOf(element) || element.localName;
  const { x, y, width, height } = element.getBoundingClientRect();
  return {
    element_id: idOf(element),
    role,
    name: isShown(element) || CONTROL_ROLES.has(role) ? nameOf(element, role) : "",
    visible: isVisible(element),
    enabled: !isDisabled(element),
    checked: checkedOf(element),
    selected: selectedOf(element),
    value: fieldValue(element),
    href:
      element instanceof HTMLAnchorElement && element.href
        ? shorten(shownAddress(element.href), 2000)
        : undefined,
    rect: {
      x: Math.round(x),
      y: Math.round(y),
      width: Math.round(width),
      height: Math.round(height),
    },
  };
}
