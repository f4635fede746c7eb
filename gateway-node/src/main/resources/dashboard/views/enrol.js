// The two ways to add a device: an invite, and a code that the machine shows.

import { command, report } from '../parts/api.js';
import { button, copyable, empty, facts, heading, toast } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { ask, choices, field, form, submit } from '../parts/form.js';
import { split } from '../parts/format.js';

export const labelsField = (value) => field('Labels', 'labels', { value, placeholder: 'env=prod team=web' }, 'Tokens can be limited to the devices with a label.');

export function labelsIn(data) {
  return Object.fromEntries(split(data.get('labels')).map((word) => {
    const [, key, value] = /^([^=]+)=(.+)$/.exec(word) ?? [];
    if (!key) throw new Error(`“${word}” is not a label. Write key=value, such as env=prod.`);
    return [key, value];
  }));
}

const termFields = (summary, name) => [
  field('Name', 'name', { required: true, value: name, placeholder: 'laptop' }),
  labelsField(),
  choices('The most that any token may do on it', 'scopes', summary.scopes, summary.scopes),
];

const termsIn = (data) => ({ name: data.get('name').trim(), terms: { scopes: data.getAll('scopes'), labels: labelsIn(data) } });

export const howToEnrol = (summary) => empty('devices', 'Add your first remote device',
  h('ol',
    h('li', 'Make an invite here, or with ', h('code', 'fleetbridge invite NAME'), '.'),
    h('li', 'On that machine, run ', h('code', 'fleetbridge join INVITE --root DIR'), '.'),
    h('li', 'It dials this gateway, and shows up here within seconds.')),
  button('Make an invite', () => invite(summary)));

export function invite(summary) {
  ask('Add a device', termFields(summary), submit('Make the invite'), async (data) => {
    const answer = await command('InviteDevice', termsIn(data));
    return [
      h('p', 'Run this on that machine, in the folder to share. The invite works once.'),
      copyable(`fleetbridge join ${answer.data} --root .`),
      h('small.lines', answer.guidance),
    ];
  });
}

export function join(summary) {
  const codeForm = form(
    [
      h('p', 'On the machine, run this in the folder to share. It shows a code.'),
      copyable(`fleetbridge join ${location.origin} --root .`),
      field('Code', 'code', { required: true, autofocus: true, placeholder: 'BCDF-GHJK', autocapitalize: 'characters' }),
    ],
    submit('Continue'),
    async (data, element) => {
      const code = data.get('code');
      const next = confirmation(summary, code, await report('ShowJoin', { code }));
      element.replaceWith(next);
      next.elements.name.focus();
    });
  return [heading('Confirm a device', 'Enrol a machine by the code on its screen.'), h('div.card.narrow', codeForm)];
}

function confirmation(summary, code, machine) {
  return form(
    [
      h('p.notice.warn', 'Confirm only if you started this, and the machine shows the same two keys.'),
      facts({
        'Device key': h('code', machine.device_key),
        'Gateway key': h('code', machine.gateway_key),
        'Calls itself': `${machine.hostname}, ${machine.platform}`,
        'Asked from': machine.peer,
      }),
      termFields(summary, machine.hostname.split('.')[0].replace(/[^\w-]/g, '').slice(0, 63)),
    ],
    [submit('Confirm'), h('button.danger', { name: 'reject', value: 'yes', formnovalidate: true }, 'Turn it away')],
    async (data) => {
      const answer = await (data.has('reject') ? command('RejectJoin', { code }) : command('ConfirmJoin', { code, ...termsIn(data) }));
      location.hash = '#/devices';
      toast(answer.guidance);
    });
}
