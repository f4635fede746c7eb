import { api } from '../parts/api.js';
import { actionColumn, badges, button, facts, failureNotice, heading, table, toast } from '../parts/controls.js';
import { h, show } from '../parts/dom.js';
import { choice, dialog, done, field, submit } from '../parts/form.js';
import { clock, count, day, duration, moment, words } from '../parts/format.js';
import { remember } from '../parts/place.js';

const PAGE = 50;
const EXPORT_PAGE = 5000;

const EXACT = { caller: 'Caller', device: 'Device', tool: 'Tool', event: 'Event', outcome: 'Outcome' };

/** Of a command, the log holds only the program and a fingerprint. */
const gist = ({ arguments: fields, detail }) =>
  fields?.command?.program ?? fields?.path ?? (fields && Object.keys(fields).length ? JSON.stringify(fields) : detail);

const COLUMNS = [
  ['Time', (record) => [clock(record.time), h('small', day(record.time))], '.fit'],
  ['What', (record) => [h('strong', record.tool ?? words(record.event)), h('small.clamp', gist(record))], '.main'],
  ['Caller', (record) => record.caller, '.wide'],
  ['Device', (record) => record.device, '.wide'],
  ['Outcome', (record) => (record.outcome ? badges([record.outcome], record.outcome === 'OK' ? 'good' : 'bad') : record.tool && badges([record.event])), '.outcome'],
  ['Took', (record) => record.micros != null && duration(record.micros / 1000), '.wide.fit'],
  actionColumn((record) => button('View', () => view(record), '.small')),
];

function view({ time, arguments: fields, ...rest }) {
  const named = Object.fromEntries(Object.entries(rest).map(([name, value]) => [words(name), h('span.lines', value)]));
  dialog(moment(time), (close) => [facts(named), fields && h('pre', JSON.stringify(fields, null, 2)), done(close)], '.large');
}

/** The form's fields as an AuditQuery. Times are typed in this browser's zone. */
function queryOf({ since, until, failed, owner_reads: ownerReads, outcome, ...names }) {
  const instant = (text) => text && new Date(text).toISOString();
  const texts = { ...names, outcome: outcome.toUpperCase(), event: names.event.toLowerCase().replaceAll(' ', '_'), since: instant(since), until: instant(until) };
  return { ...Object.fromEntries(Object.entries(texts).filter(([, text]) => text)), failed: Boolean(failed), owner_reads: Boolean(ownerReads) };
}

export function audit(_, given) {
  const input = (label, name, more) => field(label, name, { value: given.get(name), ...more });
  const narrow = [...Object.keys(EXACT), 'since', 'until', 'owner_reads'].some((name) => given.has(name));
  const filters = h('form', { onsubmit: (event) => { event.preventDefault(); search(); } },
    h('div.toolbar',
      h('input', { type: 'search', name: 'text', value: given.get('text'), 'aria-label': 'Text', placeholder: 'Search paths and programs' }),
      submit('Search'),
      choice('failed', 'yes', 'Only failed or refused', given.has('failed'))),
    h('details', { open: narrow }, h('summary', 'More filters'), h('div.filters',
      Object.entries(EXACT).map(([name, label]) => input(label, name)),
      input('From', 'since', { type: 'datetime-local' }),
      input('Until', 'until', { type: 'datetime-local' }),
      choice('owner_reads', 'yes', 'The dashboard’s own reads', given.has('owner_reads')))));
  filters.onchange = (event) => event.target.type === 'checkbox' && search();
  const typed = () => Object.fromEntries([...new FormData(filters)].map(([name, value]) => [name, value.trim()]));
  const results = h('div.stack');
  let current;

  function search() {
    remember(typed());
    current = { query: queryOf(typed()), records: [] };
    older(current);
  }

  /** The gateway ends a slow page early, so this goes on until a page is full. */
  async function older(found) {
    const goal = found.records.length + PAGE;
    const draw = (footer) => found === current && show(results, found.records.length > 0 && table(COLUMNS, found.records), footer);
    try {
      do {
        draw(h('p.muted.loading', 'Searching…'));
        const page = await api('audit', { query: found.query, cursor: found.next, limit: goal - found.records.length });
        found.records.push(...page.records);
        found.next = page.next;
      } while (found.next && found.records.length < goal && found === current && results.isConnected);
      draw(h('div.span', h('p.muted', { role: 'status' }, found.records.length ? count(found.records.length, 'record') : 'No record matches.'), found.next && button('Show older', () => older(found))));
    } catch (failure) {
      draw(failureNotice(failure));
    }
  }

  const exporter = (label, format) => button(label, async ({ currentTarget: pressed }) => {
    pressed.disabled = true;
    await save(queryOf(typed()), format, results).catch((failure) => toast(failure.message));
    pressed.disabled = false;
  });

  search();
  return [
    heading('Audit log', 'Every call and event on this gateway, newest first.', exporter('Export CSV', 'csv'), exporter('Export JSONL', 'jsonl')),
    h('div.stack', filters, results),
  ];
}

/** Downloads every match, unless the owner leaves the view first. */
async function save(query, format, shown) {
  const parts = [];
  let records = 0;
  let cursor;
  do {
    const part = await api('audit', { query, cursor, limit: EXPORT_PAGE, export: format });
    if (!shown.isConnected) return;
    parts.push(new Blob([part.text]));
    records += part.records;
    cursor = part.next;
    toast(`${cursor ? 'Exporting:' : 'Exported'} ${count(records, 'record')}`);
  } while (cursor);
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  h('a', { href, download: `fleetbridge-audit-${day(Date.now())}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
