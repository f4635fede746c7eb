// Who may call: tokens, OAuth grants, and the clients that hold those.

import { command, report } from '../parts/api.js';
import { actionColumn, badges, button, copyable, heading, section, table } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { ask, choices, field, select, submit } from '../parts/form.js';
import { ago, day, split, words } from '../parts/format.js';
import { live } from '../parts/live.js';

const GRANT_COLUMNS = [
  ['May', ({ grant }) => grant.route === 'metrics' ? 'Read the metrics' : [badges(grant.scopes.toSorted()), grant.toolsets.length > 0 && h('small', `Only ${grant.toolsets.toSorted().join(', ')}`)]],
  ['On', ({ grant }) => (grant.devices.length ? badges(grant.devices.toSorted(), 'info') : 'Every device'), '.wide'],
];

const caller = (name) => h('a.name', { href: `#/audit?caller=${encodeURIComponent(name)}`, title: 'Its calls' }, name);

export function access(summary) {
  const load = () => Promise.all(['ListTokens', 'ListGrants', 'ListClients'].map((name) => report(name)));
  const revoker = (label, what, effect, request, fields) => button(label, () => ask(`Revoke ${what}?`, h('p', effect), submit('Revoke', '.danger'), async () => {
    await command(request, fields);
    lists.refresh();
    return `Revoked ${what}.`;
  }), '.small.danger');
  const listed = (rows, ifNone, columns) => (rows.length ? table(columns, rows, (row) => row.id) : h('p.empty', ifNone));

  const lists = live(load, ([tokens, grants, clients]) => h('div.view',
    section('Tokens', 'For a client that you set up yourself.', null, listed(tokens, 'No tokens yet.', [
      ['Name', (token) => [caller(token.name), h('small', summary.routes[token.grant.route])]],
      ...GRANT_COLUMNS,
      ['Created', (token) => day(token.created_at), '.wide.fit'],
      actionColumn(({ name }) => revoker('Revoke', `the token ${name}`, 'Whatever uses it is cut off at once.', 'RevokeToken', { name })),
    ])),
    section('Grants', 'What you allowed to clients that signed in by OAuth.',
      grants.length > 1 && revoker('Revoke all', 'every grant', 'Each client is cut off at once, and must ask you again.', 'RevokeAllGrants'),
      listed(grants, 'No client has signed in.', [
        ['Name', (grant) => [caller(grant.name), h('small', grant.client_name)]],
        ...GRANT_COLUMNS,
        ['Refreshed', (grant) => ago(grant.refreshed_at), '.wide.fit'],
        actionColumn(({ id, name }) => revoker('Revoke', `the grant ${name}`, 'Its client is cut off at once, and must ask you again.', 'RevokeGrant', { id })),
      ])),
    clients.length > 0 && section('OAuth clients', 'A client chooses its own name, and has no access without a grant.', null, table([
      ['Name', (client) => [h('strong', client.name), h('small', words(client.kind))]],
      ['Codes go to', (client) => client.redirect_uris.map((uri) => h('code.clamp', uri))],
      ['Approved', (client) => (client.approved_at ? day(client.approved_at) : 'Never'), '.wide.fit'],
      actionColumn(({ id, name }) => revoker('Revoke', `the client ${name}`, 'All its grants end with it.', 'RevokeClient', { id })),
    ], clients, (client) => client.id))), 5);

  return [heading('Access', 'Who may call your devices. Nothing listed here opens this dashboard.', button('Create a token', () => create(summary, lists), '.primary')), lists];
}

function create(summary, lists) {
  const fields = [
    field('Name', 'name', { required: true, placeholder: 'claude' }),
    choices('Scopes', 'scopes', summary.scopes, ['computer:read']),
    field('Devices', 'devices', { placeholder: 'Every device' }, 'Names, or labels such as env=test.'),
    h('label.field', h('span', 'Endpoint'), select({ name: 'route' }, Object.entries(summary.routes))),
    h('details', h('summary', 'Limit it to some toolsets'), choices('Toolsets', 'toolsets', summary.toolsets)),
  ];
  ask('Create a token', fields, submit('Create'), async (data) => {
    const grant = { scopes: data.getAll('scopes'), devices: split(data.get('devices')), toolsets: data.getAll('toolsets'), route: data.get('route') };
    const answer = await command('CreateToken', { name: data.get('name').trim(), grant });
    lists.refresh();
    return [copyable(answer.data), h('p.lines', answer.guidance)];
  });
}
