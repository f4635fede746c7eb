// The inbox. Nothing in a request is cut short or folded away, since the owner agrees to exactly it.

import { api, command, report } from '../parts/api.js';
import { badges, empty, facts, heading } from '../parts/controls.js';
import { diff, replacement } from '../parts/diff.js';
import { h } from '../parts/dom.js';
import { form, select } from '../parts/form.js';
import { clock, words } from '../parts/format.js';
import { live } from '../parts/live.js';

const DURATIONS = [['', 'Once'], ['3600', 'For an hour'], ['86400', 'For a day']];

/** A card stays where it is once it is answered or gone, so that no other moves under the pointer. */
export function approvals() {
  const cards = new Map();
  const list = h('div.stack');
  async function load() {
    const { approvals: waiting } = await api('summary');
    // Requests can be large, so they are fetched only when one is new.
    for (const approval of waiting.some((id) => !cards.has(id)) ? await report('ListApprovals') : []) {
      if (!cards.has(approval.id)) {
        cards.set(approval.id, card(approval));
        list.append(cards.get(approval.id));
        waiting.push(approval.id);
      }
    }
    cards.forEach((shown, id) => waiting.includes(id) || shown.lapse());
    return cards.size;
  }
  return [
    heading('Approvals', 'Risky calls wait here. An approval covers exactly this call, by this caller.'),
    h('div', list, live(load, (size) => !size && empty('approvals', 'Nothing is waiting', h('p', 'A request shows up here as soon as an assistant needs your consent.')), 2)),
  ];
}

function card(approval) {
  const answerWith = (label, value, style) => h(`button${style}`, { name: 'answer', value }, label);
  const settle = (...content) => element.querySelector('.actions').replaceChildren(...content);
  const outcome = (text, tone) => h(`span.status.${tone}`, { role: 'status', tabindex: -1 }, text);
  let answered = false;
  const element = form(
    [
      h('div.span', h('h2', approval.caller, h('span.muted', ' asks')), h('small', h('code', approval.id), ` · expires at ${clock(approval.expires_at)}`)),
      approval.reason && h('p.lines', h('span.muted', 'It says: '), approval.reason),
      approval.actions.map(action),
    ],
    [select({ name: 'seconds', 'aria-label': 'How long' }, DURATIONS), answerWith('Deny', 'deny', '.danger'), answerWith('Approve', 'approve', '.primary')],
    async (data) => {
      if (data.get('answer') === 'approve') {
        await command('Approve', { id: approval.id, for_seconds: Number(data.get('seconds')) || undefined });
        settle(answerWith('Take it back', 'deny', ''), outcome('Approved. The caller can repeat the call.', 'good'));
      } else {
        await command('Deny', { id: approval.id });
        settle(outcome('Denied', 'bad'));
      }
      answered = true;
      // The button that had the focus has gone.
      element.querySelector('[role=status]').focus();
    });
  return Object.assign(h('article.card.approval', element), {
    lapse() {
      if (!answered && !element.ariaBusy) settle(outcome('Expired, or answered elsewhere', 'plain'));
    },
  });
}

const action = ({ device, tool, arguments: fields, risks, why, diff: change }) => h('div.stack.action',
  h('div', h('p.badges', h('strong', tool), 'on', h('a', { href: `#/devices/${device}` }, device), badges(risks.map(words), 'warn')), h('p.muted', why)),
  change && [h('p.muted', 'Against what was there when it asked'), diff(change.replace(/\n$/, '')), h('p.muted', 'The call')],
  exactly(fields, Boolean(change)));

/** Every argument: texts to be written as a diff, a command as it is, and the rest by name. */
function exactly({ command: commandLine, diff: patch, content, old_string, new_string, old_text, new_text, operations, edits, ...rest }, compared) {
  const { true: flags = [], false: named = [] } = Object.groupBy(Object.entries(rest), ([, value]) => typeof value === 'boolean');
  return [
    commandLine != null && h('pre.command', textOf(commandLine)),
    named.length > 0 && facts(Object.fromEntries(named.map(([name, value]) => [name, h('code.lines', textOf(value))]))),
    patch != null && diff(textOf(patch)),
    [[old_string, new_string], [old_text, new_text], [undefined, compared ? undefined : content]]
      .map(([before, after]) => (before ?? after) != null && replacement(textOf(before), textOf(after))),
    compared && content != null && h('pre', textOf(content)),
    flags.length > 0 && h('p.badges', flags.map(([name, on]) => badges([`${name}: ${on}`], on ? 'warn' : 'plain'))),
    [operations ?? [], edits ?? []].flat().map((step) => h('div.stack.step', step?.constructor === Object ? exactly(step) : h('pre', textOf(step)))),
  ];
}

const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));
