// What all callers have running on a device, and what they changed there.

import { call } from '../parts/api.js';
import { actionColumn, badges, button, empty, pager, status, table, toast } from '../parts/controls.js';
import { diff } from '../parts/diff.js';
import { h } from '../parts/dom.js';
import { ask, dialog, done, submit } from '../parts/form.js';
import { ago, duration, moment, number } from '../parts/format.js';
import { live } from '../parts/live.js';

const PAGE = 25;

export function sessions(device) {
  const stateOf = (session) =>
    (session.running ? status('running') : session.timed_out ? status('timed_out') : status('ended', `Exit ${session.exit_code ?? ''}`));
  const stop = (session) => ask('Stop this session?', [h('pre', session.command), h('p', 'It ends, with all that it started.')], submit('Stop', '.danger'), async () => {
    await call(device, 'force_terminate', { session_id: session.session_id });
    list.refresh();
    return 'Stopped the session.';
  });
  const columns = [
    ['Command', (session) => [h('code.clamp', session.command), h('small', session.cwd)]],
    ['State', stateOf],
    ['Ran for', (session) => duration(session.runtime_seconds * 1000), '.wide'],
    ['PID', (session) => session.pid, '.wide'],
    actionColumn((session) => session.running && button('Stop', () => stop(session), '.small.danger')),
  ];
  const list = live(() => call(device, 'list_sessions'), ({ sessions: all }) =>
    (all.length ? table(columns, all.toReversed(), (session) => session.session_id) : empty('devices', 'No sessions', h('p', 'Commands that assistants leave running show up here.'))));
  return list;
}

export function searches(device) {
  const stop = (search) => call(device, 'stop_search', { search_id: search.search_id }).then(list.refresh, (failure) => toast(failure.message));
  const columns = [
    ['Search', (search) => [h('code.clamp', search.pattern), h('small', search.path)]],
    ['State', (search) => status(search.status)],
    ['Results', (search) => number(search.total), '.wide'],
    ['Took', (search) => duration(search.elapsed_ms), '.wide'],
    ['Restarts', (search) => (search.restarts ? badges([search.restarts], 'warn') : 0)],
    actionColumn((search) => search.status === 'running' && button('Stop', () => stop(search), '.small.danger')),
  ];
  const list = live(() => call(device, 'list_searches'), ({ searches: all }) =>
    (all.length ? table(columns, all.toReversed(), (search) => search.search_id) : empty('devices', 'No searches', h('p', 'Recent searches show up here, with how often a stalled worker was restarted.'))));
  return list;
}

export function changes(device) {
  let offset = 0;
  const turn = (to) => {
    offset = to;
    list.refresh();
  };
  const columns = [
    ['Files', (change) => [change.paths.map((path) => h('code.clamp', path)), change.path_count > change.paths.length && h('small', `and ${change.path_count - change.paths.length} more`)]],
    ['Tool', (change) => change.tool, '.wide'],
    ['When', (change) => [h('span', { title: moment(change.at) }, ago(change.at)), ' ', change.undone && badges(['undone'])]],
    actionColumn((change) => button('Review', () => review(device, change, list).catch((failure) => toast(failure.message)), '.small')),
  ];
  const list = live(() => call(device, 'list_changes', { offset, limit: PAGE }), (page) => (page.total
    ? [table(columns, page.changes, (change) => change.change_id), pager(offset, PAGE, page.total, turn)]
    : empty('audit', 'No changes', h('p', 'What file tools change here can be reviewed and undone.'))), 5);
  return list;
}

async function review(device, change, list) {
  const title = `${change.tool} at ${moment(change.at)}`;
  const shown = diff((await call(device, 'list_changes', { diff_of: change.change_id })).diff);
  if (change.undone) {
    dialog(title, (close) => [shown, done(close)], '.large');
    return;
  }
  ask(title, shown, submit('Undo this change', '.danger'), async () => {
    await call(device, 'undo_change', { change_id: change.change_id });
    list.refresh();
    return 'Undid the change.';
  }, '.large');
}
