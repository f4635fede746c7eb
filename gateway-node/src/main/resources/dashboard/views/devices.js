import { api } from '../parts/api.js';
import { badges, button, heading, labels, pager, status, table } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { select } from '../parts/form.js';
import { ago, count, pairs, split } from '../parts/format.js';
import { live } from '../parts/live.js';
import { remember } from '../parts/place.js';
import { howToEnrol, invite } from './enrol.js';

const PAGE = 50;
const STATES = [['', 'Any state'], ['online', 'Online'], ['degraded', 'Degraded'], ['offline', 'Offline']];
const byName = new Intl.Collator('en', { numeric: true });

const COLUMNS = [
  ['Device', (device) => [h('a.name', { href: `#/devices/${device.name}` }, device.name), h('small', device.hostname), h('div.slim', labels(device.labels))]],
  ['Health', (device) => [status(device.state), h('small', device.trouble ?? (device.last_seen && `Seen ${ago(device.last_seen)}`))]],
  ['Labels', (device) => labels(device.labels), '.wide'],
  ['Policy', (device) => device.profile && badges([device.profile, device.writes ? 'read-write' : 'read-only', `commands ${device.commands}`]), '.wide'],
  ['System', (device) => [device.platform, h('small', device.version)], '.wide'],
  ['Gateway', (device) => [device.gateway ?? '–', h('small', `Shard ${device.shard}`)], '.wide'],
];

const tagsOf = (device) => [...pairs(device.labels), `gateway:${device.gateway ?? 'none'}`].map((tag) => tag.toLowerCase());

/** A word that is a whole label finds only that, so that `env=prod` leaves out `env=prod2`. */
function narrow(all, word) {
  const tagged = all.filter((device) => tagsOf(device).includes(word));
  const holds = (device) => [device.name, device.hostname, device.platform, device.version, ...pairs(device.labels)].some((text) => text.toLowerCase().includes(word));
  return new Set(tagged.length ? tagged : all.filter(holds));
}

export function devices(summary, query) {
  let offset = 0;
  const search = h('input', { type: 'search', 'aria-label': 'Search devices', placeholder: 'Name, label or system', value: query.get('q'), oninput: filter });
  const state = select({ 'aria-label': 'State', onchange: filter }, STATES, query.get('state'));
  const list = live(async () => (await api('fleet')).devices.sort((a, b) => byName.compare(a.name, b.name)), page);

  function filter() {
    turn(0);
    remember({ q: search.value, state: state.value });
  }

  function turn(to) {
    offset = to;
    list.redraw();
  }

  function page(all) {
    if (!all.length) return howToEnrol(summary);
    const wanted = split(search.value.toLowerCase()).map((word) => narrow(all, word));
    const found = all.filter((device) => (!state.value || device.state === state.value) && wanted.every((matches) => matches.has(device)));
    offset = offset < found.length ? offset : 0;
    return [
      h('div.span', h('span.badge', { role: 'status' }, found.length < all.length && `${found.length} of `, count(all.length, 'device')), pager(offset, PAGE, found.length, turn)),
      found.length ? table(COLUMNS, found.slice(offset, offset + PAGE), (device) => device.name) : h('p.muted', 'No device matches.'),
    ];
  }

  return [
    heading('Devices', 'The machines that assistants can reach through this fleet.', h('a.button', { href: '#/join' }, 'Enter a code'), button('Add a device', () => invite(summary), '.primary')),
    h('div.stack', h('div.toolbar', search, state), list),
  ];
}
