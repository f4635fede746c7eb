// Builds and updates elements. A string is always text, so nothing from a device or a client can
// become markup.

const SVG = 'http://www.w3.org/2000/svg';

/** What could reorder a line or hide in it. */
const UNSEEN = /((?:(?![ \n\t])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]){1,64})/u;

/** `h('a.button.small', {href}, 'Text')`. Children may be nested lists, and false leaves one out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);
export const svg = (selector, ...rest) => build((tag) => document.createElementNS(SVG, tag), selector, rest);

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split('.');
  const element = create(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object && !Object.isFrozen(rest[0]) ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element[name] = value;
    else if (isPresent(value)) element.setAttribute(name, value === true ? '' : value);
  }
  for (const node of nodesOf(rest)) element.append(node);
  return element;
}

const isPresent = (value) => value != null && value !== false;

function nodesOf(children) {
  return children.flat(Infinity).filter(isPresent).flatMap((child) => (child instanceof Node ? child : textOf(typeof child === 'object' ? JSON.stringify(child) : String(child))));
}

function textOf(text) {
  const spelled = (run) => [...run].map((point) => `U+${point.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}`).join(' ');
  return text.split(UNSEEN).map((part, place) => (place % 2 ? h('mark', { title: 'Hidden characters' }, spelled(part)) : new Text(part)));
}

/**
 * Makes the element hold these children, and keeps those that are there already, so that a refresh
 * takes away neither the focus nor a selection. Elements that differ in `data-key` are never mixed.
 */
export function show(parent, ...children) {
  const wanted = nodesOf(children);
  const present = [...parent.childNodes];
  wanted.forEach((node, place) => (present[place] ? update(present[place], node) : parent.append(node)));
  present.slice(wanted.length).forEach((node) => node.remove());
}

function update(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) {
    old.replaceWith(fresh);
  } else if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else {
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    old.onclick = fresh.onclick;
    show(old, [...fresh.childNodes]);
  }
}
