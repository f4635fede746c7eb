// The pieces that all views are made of.

import { h, show } from './dom.js';
import { pairs, words } from './format.js';
import { icon } from './icons.js';

const TOAST_MILLIS = 6000;
const TONES = { online: 'good', up: 'good', running: 'good', degraded: 'warn', timed_out: 'warn', unreachable: 'bad', failed: 'bad' };

export const heading = (title, note, ...actions) => titled(h('h1', { tabindex: -1 }, title), note, actions);

export const section = (title, note, actions, ...content) => h('section.stack', titled(h('h2', title), note, actions), content);

const titled = (title, note, actions) => h('div.heading', h('div', title, note && h('p.muted', note)), h('div.actions', actions));

export const button = (label, onclick, style = '') => h(`button${style}`, { type: 'button', onclick }, label);

export const failureNotice = (failure) => h('p.notice.bad', { role: 'alert' }, failure.message);

export const empty = (picture, title, ...content) => h('div.empty', icon(picture), h('h2', title), content);

export const toneOf = (state) => TONES[state] ?? 'plain';

export const status = (state, text = words(state)) => h(`span.status.${toneOf(state)}`, text);

export const badges = (texts, tone = 'plain') => h('span.badges', texts.map((text) => h(`span.badge.${tone}`, text)));

export const labels = (map) => badges(pairs(map), 'info');

/** Terms and their values. One with no value is left out. */
export const facts = (entries) =>
  h('dl.facts', Object.entries(entries).map(([term, value]) => value != null && [h('dt', term), h('dd', value)]));

/** A column is `[title, cell, style]`. The style `.wide` leaves it out on a phone. */
export function table(columns, rows, keyOf) {
  const head = ([title, , style = '']) => h(`th${style}`, { scope: 'col' }, title);
  const line = (row) => h('tr', { 'data-key': keyOf?.(row) }, columns.map(([, cell, style = '']) => h(`td${style}`, cell(row))));
  return h('table', h('thead', h('tr', columns.map(head))), h('tbody', rows.map(line)));
}

export const actionColumn = (cell) => [h('span.unseen', 'Actions'), cell, '.end'];

/** Turns the pages of a list, and is nothing for a list of one page. */
export function pager(offset, size, total, turn) {
  const step = (label, to, disabled) => h('button.small', { type: 'button', disabled, onclick: () => turn(to) }, label);
  return total > size && h('div.pager',
    h('span.muted', `${offset + 1}–${Math.min(offset + size, total)} of ${total}`),
    step('Previous', offset - size, offset === 0),
    step('Next', offset + size, offset + size >= total));
}

export function copyable(text) {
  const code = h('code', text);
  async function copy() {
    getSelection().selectAllChildren(code);
    // A page that came over plain HTTP from another machine has no clipboard.
    const [copied] = await Promise.allSettled([navigator.clipboard?.writeText(text) ?? Promise.reject()]);
    toast(copied.status === 'fulfilled' ? 'Copied.' : 'Selected. Copy it with the keyboard.');
  }
  return h('div.copyable', code, button('Copy', copy, '.small'));
}

export function toast(text) {
  const message = h('p.toast', text);
  show(document.querySelector('.toasts'));
  document.querySelector('.toasts').append(message);
  setTimeout(() => message.remove(), TOAST_MILLIS);
}
