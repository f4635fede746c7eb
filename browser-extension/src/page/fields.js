// Prepares fields for the keyboard, and fills those that a keyboard cannot.

function focused() {
  return innermost((root) => root.activeElement);
}

/** @param {string} id */
function focusOn(id) {
  const element = usable(id);
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus();
  const now = focused();
  if (!now || isFrame(now) || !lineage(now).includes(element)) {
    throw new PageFault("unfit", `${id} does not take the focus`);
  }
  typedInto.add(now);
  return element;
}

/**
 * Selects what typing should replace, and tells whether the text is still to be typed.
 * @param {string} id
 * @param {string} text
 * @param {boolean} append
 */
function prepareTyping(id, text, append) {
  const field = usable(id);
  if (field.hasAttribute("readonly")) throw new PageFault("disabled", id);
  if (field instanceof HTMLInputElement && /date|time|month|week|color|range/.test(field.type)) {
    focusOn(id);
    pick(field, text);
    return false;
  }
  if (isTextField(field)) {
    /** @type {HTMLInputElement} */ (focusOn(id)).select();
  } else if (field instanceof HTMLElement && field.isContentEditable) {
    getSelection()?.selectAllChildren(focusOn(id));
  } else {
    throw new PageFault("unfit", `${id} is not a text field`);
  }
  if (append) getSelection()?.modify("move", "forward", "documentboundary");
  return true;
}

/**
 * @param {HTMLInputElement} field
 * @param {string} text
 */
function pick(field, text) {
  const before = field.value;
  field.value = text;
  if (field.value.toLowerCase() !== text.toLowerCase()) {
    field.value = before;
    throw new PageFault("format", field.type);
  }
  announceChange(field);
}

/**
 * @param {string} id
 * @param {string[]} values
 */
function choose(id, values) {
  const select = usable(id);
  if (!(select instanceof HTMLSelectElement)) {
    throw new PageFault("unfit", `${id} is not a select element. Click it, then click an option`);
  }
  if (!select.multiple && values.length !== 1)
    throw new PageFault("unfit", `${id} takes one value`);
  const options = [...select.options];
  const chosen = values.map((value) => {
    const option =
      options.find(({ label }) => tidy(label) === tidy(value)) ??
      options.find((any) => any.value === value);
    if (!option) throw new PageFault("option", optionsOf(select));
    if (isDisabled(option)) throw new PageFault("disabled", "That option");
    return option;
  });
  for (const option of options) option.selected = chosen.includes(option);
  announceChange(select);
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @type {HTMLInputElement | null} */
let chooser = null;
let chooserWatch = new AbortController();

/** @param {EventTarget | null | undefined} target */
function asFileInput(target) {
  return target instanceof HTMLInputElement && target.type === "file" ? target : null;
}

/**
 * Tells whether the element must be clicked to show which file input it stands for.
 * @param {string} id
 */
function awaitChooser(id) {
  const element = elementOf(id);
  if (isDisabled(element)) throw new PageFault("disabled", id);
  chooser = asFileInput(element instanceof HTMLLabelElement ? element.control : element);
  chooserWatch = new AbortController();
  /** @param {Event} event */
  const notice = (event) => {
    const input =
      asFileInput(event.composedPath()[0]) ??
      asFileInput(/** @type {FocusEvent} */ (event).relatedTarget);
    if (input) {
      chooser = input;
      event.preventDefault();
    }
  };
  for (const type of ["click", "fleetbridge-chooser"]) {
    addEventListener(type, notice, { capture: true, signal: chooserWatch.signal });
  }
  return chooser === null;
}

/** @param {Upload[]} uploads */
function giveFiles(uploads) {
  if (!chooser) throw new PageFault("unfit", "The click opened no file chooser");
  if (uploads.length > 1 && !chooser.multiple) throw new PageFault("unfit", "It takes one file");
  const transfer = new DataTransfer();
  for (const { name, type, content } of uploads) {
    const text = atob(content);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
    transfer.items.add(new File([bytes], name, { type }));
  }
  chooser.files = transfer.files;
  announceChange(chooser);
}
