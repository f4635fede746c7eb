// The console's frame, and which view fills it.

import { api } from './parts/api.js';
import { button, empty, failureNotice, toast } from './parts/controls.js';
import { h, show } from './parts/dom.js';
import { words } from './parts/format.js';
import { icon } from './parts/icons.js';
import { live } from './parts/live.js';
import { place } from './parts/place.js';
import { forgetKey } from './session.js';
import { access } from './views/access.js';
import { approvals } from './views/approvals.js';
import { audit } from './views/audit.js';
import { device } from './views/device.js';
import { devices } from './views/devices.js';
import { join } from './views/enrol.js';
import { overview } from './views/overview.js';
import { settings } from './views/settings.js';

const TABS = { overview, devices, approvals, audit, access, settings };
const RETRY_MILLIS = 3000;

const main = h('main.page');

function viewAt(summary) {
  const { path: [name = 'overview', ...rest], query } = place();
  if (name === 'join') return { tab: 'devices', draw: () => join(summary) };
  if (name === 'devices' && rest.length) return { tab: name, draw: () => device(...rest) };
  return Object.hasOwn(TABS, name)
    ? { tab: name, draw: () => TABS[name](summary, query) }
    : { tab: 'not found', draw: () => empty('overview', 'There is no such page', h('a', { href: '#/' }, 'Go to the overview')) };
}

function tabs(summary) {
  const current = viewAt(summary).tab;
  const waiting = summary.approvals.length;
  document.title = `${waiting ? `(${waiting}) ` : ''}${words(current)} · Fleetbridge`;
  return h('nav.tabs', { 'aria-label': 'Views' }, Object.keys(TABS).map((name) =>
    h('a', { href: `#/${name}`, 'aria-current': name === current && 'page' },
      icon(name), words(name), name === 'approvals' && waiting > 0 && h('span.count', waiting))));
}

function signOut() {
  api('sign-out').then(() => {
    forgetKey();
    location.replace('/dashboard/sign-in');
  }, (failure) => toast(failure.message));
}

function start(summary) {
  const navigation = live(() => api('summary'), tabs);
  const draw = () => main.replaceChildren(h('div.view', viewAt(summary).draw()));
  document.body.replaceChildren(
    h('header', h('div.page',
      h('div.top',
        h('a.brand', { href: '#/' }, h('img', { src: '/dashboard/assets/logo.svg', alt: '' }), 'Fleetbridge'),
        h('span.muted.wide', `${location.host} · ${summary.version}`),
        button('Sign out', signOut, '.small')),
      navigation)),
    main,
    h('div.toasts', { role: 'status' }));
  addEventListener('hashchange', () => {
    document.querySelector('dialog')?.close();
    navigation.redraw();
    draw();
    scrollTo(0, 0);
    main.querySelector('[autofocus], h1')?.focus();
  });
  draw();
}

function connect() {
  api('summary').then(start, (failure) => {
    if (failure.status === 401) return;
    show(document.body, h('main.page', failureNotice(failure)));
    setTimeout(connect, RETRY_MILLIS);
  });
}

connect();
