// Forms and dialogs.

import { button, failureNotice, toast } from './controls.js';
import { h, show } from './dom.js';

export const field = (label, name, attributes = {}, hint = null) =>
  h('label.field', h('span', label), h('input', { name, autocomplete: 'off', autocapitalize: 'none', spellcheck: 'false', ...attributes }), hint && h('small', hint));

/** The options are `[value, text]`. */
export const select = (attributes, options, chosen) =>
  h('select', attributes, options.map(([value, text]) => h('option', { value, selected: value === chosen }, text)));

export const choice = (name, value, label, checked) => h('label.choice', h('input', { type: 'checkbox', name, value, checked }), h('span', label));

export const choices = (legend, name, values, checked = []) =>
  h('fieldset.columns', h('legend', legend), values.map((value) => choice(name, value, value, checked.includes(value))));

export const submit = (label, style = '') => h(`button.primary${style}`, label);

/** Runs `act(data, form)` once at a time. If that fails, the form says why and keeps what was typed. */
export function form(content, actions, act) {
  const notice = h('div.slot');
  const element = h('form', { onsubmit }, content, notice, h('div.actions', actions));
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = 'true';
    show(notice);
    try {
      await act(new FormData(element, event.submitter), element);
    } catch (failure) {
      show(notice, failureNotice(failure));
    } finally {
      element.ariaBusy = null;
    }
  }
  return element;
}

/** `content(close)` gives what is under the title. */
export function dialog(title, content, style = '') {
  const element = h(`dialog${style}`, { 'aria-label': title, onclose: () => element.remove() });
  element.append(h('div.stack', h('h2', title), content(() => element.close())));
  document.body.append(element);
  element.showModal();
}

export const done = (close) => h('div.actions', button('Done', close, '.primary'));

/** A form in a dialog. `act` returns a message to close with, or elements to show in its place. */
export function ask(title, content, confirm, act, style) {
  dialog(title, (close) => form(content, [button('Cancel', close), confirm], async (data, element) => {
    const result = await act(data);
    if (typeof result === 'string') {
      close();
      toast(result);
    } else {
      const outcome = h('div.stack', result, done(close));
      element.replaceWith(outcome);
      outcome.querySelector('button').focus();
    }
  }), style);
}
