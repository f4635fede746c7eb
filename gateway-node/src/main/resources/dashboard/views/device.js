import { api, call, command } from '../parts/api.js';
import { badges, button, facts, labels, section, status } from '../parts/controls.js';
import { h, show, svg } from '../parts/dom.js';
import { ask, submit } from '../parts/form.js';
import { ago, duration, gibibytes, moment, pairs, words } from '../parts/format.js';
import { live } from '../parts/live.js';
import { changes, searches, sessions } from './activity.js';
import { labelsField, labelsIn } from './enrol.js';

/** Each tab, and the tool that it needs of the device. */
const TABS = {
  details: [system, 'get_system_info'],
  sessions: [sessions, 'list_sessions'],
  searches: [searches, 'list_searches'],
  changes: [changes, 'list_changes'],
};

export function device(name, wanted) {
  const tab = Object.hasOwn(TABS, wanted) ? wanted : 'details';
  const [draw, tool] = TABS[tab];
  const asked = h('div.slot');
  const head = live(() => api('device', { name }), (detail) => {
    const obstacle = detail.row.state === 'offline' ? `${name} is offline, so only what it last reported is known.`
      : !detail.entry.tools.includes(tool) && `${name} does not offer ${tool}, by its policy or its enrolment.`;
    if (obstacle) show(asked, h('p.notice', { 'data-key': 'obstacle' }, obstacle));
    else if (!asked.firstChild || asked.firstChild.dataset.key) asked.replaceChildren(draw(name));
    return [title(detail, head), tabs(name, tab), tab === 'details' && details(detail)];
  });
  return h('div.stack', head, asked);
}

const title = ({ row, key }, head) => h('div.heading',
  h('div',
    h('p.muted', h('a', { href: '#/devices' }, 'Devices'), ' /'),
    h('h1', row.name),
    h('p.badges', status(row.state), row.trouble ?? (row.last_seen && h('span.muted', `Seen ${ago(row.last_seen)}`)), labels(row.labels))),
  h('div.actions',
    h('a.button', { href: `#/audit?device=${row.name}` }, 'Audit log'),
    button('Edit labels', () => editLabels(row, head)),
    key && button('Revoke', () => revoke(row.name), '.danger')));

const tabs = (name, current) => h('nav.tabs.inner', { 'aria-label': 'Device' },
  Object.keys(TABS).map((tab) => h('a', { href: `#/devices/${name}/${tab}`, 'aria-current': tab === current && 'page' }, words(tab))));

function details({ row, entry, key }) {
  const { readable_roots: roots, writable_roots: writable } = entry.policy;
  const root = (path) => h('div', h('code', path), ' ', badges([writable.includes(path) ? 'read-write' : 'read-only']));
  return h('div.halves',
    h('section.card.stack', h('h2', 'Machine'), facts({
      Hostname: row.hostname,
      System: row.platform,
      Version: row.version,
      Gateway: row.gateway,
      Shard: row.shard,
      Enrolled: entry.enrolled_at && moment(entry.enrolled_at),
      Key: key && h('code', key),
    })),
    h('section.card.stack', h('h2', 'Policy'), facts({
      Profile: row.profile,
      Commands: row.commands,
      Folders: roots.length ? roots.map(root) : 'None is shared',
      Scopes: badges(entry.scopes),
      Tools: h('details', h('summary', `${entry.tools.length} offered`), badges(entry.tools)),
    })));
}

function system(name) {
  const gauge = (free, total) => [svg('svg.gauge', { 'aria-hidden': 'true' }, svg('rect', { width: `${100 - (100 * free) / (total || 1)}%`, height: '100%' })), `${gibibytes(free)} free of ${gibibytes(total)}`];
  return live(() => call(name, 'get_system_info'), (info) => h('div.card', section('Right now', 'As the device reports it. Only its own device.yaml can change its policy.', null,
    facts({
      Running: `${info.os} ${info.os_release}, as ${info.user}, on ${info.cpu_count} CPUs`,
      Uptime: duration(info.uptime_seconds * 1000),
      Memory: gauge(info.memory_available_bytes, info.memory_total_bytes),
      Disks: info.disks.length ? info.disks.map((disk) => h('div', gauge(disk.free_bytes, disk.total_bytes), h('small', disk.root))) : null,
      'In force': info.policy.map((line) => h('div', line)),
    }))), 30);
}

function editLabels(row, head) {
  ask(`Labels of ${row.name}`, labelsField(pairs(row.labels).join(' ')), submit('Save'), async (data) => {
    const removed = Object.fromEntries(Object.keys(row.labels).map((key) => [key, '']));
    await command('LabelDevice', { name: row.name, changes: { ...removed, ...labelsIn(data) } });
    head.refresh();
    return 'Saved the labels.';
  });
}

function revoke(name) {
  ask(`Revoke ${name}?`, h('p', 'It is cut off at once, and its key never works again. To come back, it must enrol anew.'), submit('Revoke', '.danger'), async () => {
    const answer = await command('RevokeDevice', { name });
    location.hash = '#/devices';
    return answer.guidance;
  });
}
