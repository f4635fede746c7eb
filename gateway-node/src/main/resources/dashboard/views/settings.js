import { api, renew } from '../parts/api.js';
import { button, copyable, heading, section, status, toast } from '../parts/controls.js';
import { h, svg } from '../parts/dom.js';
import { ask, field, select, submit } from '../parts/form.js';
import { live } from '../parts/live.js';
import { chooseTheme, theme } from '../theme.js';

const THEMES = [['system', 'Like the system'], ['light', 'Light'], ['dark', 'Dark']];

/** A reader needs this many light modules around the code. */
const QUIET_ZONE = 4;

export function settings(summary) {
  const card = (...parts) => h('div.card', section(...parts));
  const confirmed = (title, effect, label, path, message) => () => ask(title, h('p', effect), submit(label, '.danger'), async () => {
    await renew(path);
    passphrase.refresh();
    return message;
  });
  const setUp = () => api('passphrase/draft').then((draft) => askPassphrase(draft, passphrase), (failure) => toast(failure.message));
  const turnOff = confirmed('Turn off the passphrase?', 'Only a link from the gateway’s machine will sign you in. Other browsers are signed out.', 'Turn off', 'passphrase/remove', 'Signing in by passphrase is off.');
  const passphrase = live(() => api('sign-in/ways'), ({ passphrase: on }) => card(
    'Sign in from afar', 'With a passphrase and a code from an authenticator app. Five failures lock it for a while.',
    on ? [button('Change', setUp), button('Turn off', turnOff, '.danger')] : button('Set up', setUp, '.primary'),
    h('p', on ? status('up', 'On') : status('off'))), 30);
  return [
    heading('Settings', 'The gateway’s own settings are in its gateway.yaml.'),
    h('div.stack',
      passphrase,
      card('Other browsers', 'A session lasts 12 hours.', button('Sign them out', confirmed('Sign out other browsers?', 'Unused sign-in links stop working too.', 'Sign out', 'sign-out/others', 'Other browsers are signed out.'))),
      card('Appearance', 'For this browser.', select({ 'aria-label': 'Theme', onchange: (event) => chooseTheme(event.target.value) }, THEMES, theme())),
      card('MCP endpoint', 'For clients on the gateway’s machine.', null, copyable(summary.mcp_url)),
      card('Prometheus', ['Scrape this with a token for the endpoint /metrics, from ', h('a', { href: '#/access' }, 'Access'), '.'], null, copyable(`${location.origin}/metrics`))),
  ];
}

function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const dark = rows.flatMap((row, y) => [...row].map((module, x) => (module === '1' ? `M${x + QUIET_ZONE} ${y + QUIET_ZONE}h1v1h-1z` : '')));
  return svg('svg.qr', { viewBox: `0 0 ${size} ${size}`, role: 'img', 'aria-label': 'The key as a QR code' }, svg('path', { d: dark.join('') }));
}

function askPassphrase({ secret, qr }, shown) {
  const secretly = { type: 'password', autocomplete: 'new-password', required: true };
  const fields = [
    field('Passphrase', 'passphrase', secretly, 'At least 12 characters.'),
    field('Once more', 'again', secretly),
    h('div.scan', qrCode(qr), h('div.stack', h('p', 'Scan this with an authenticator app, or type in its key.'), copyable(secret))),
    field('Code from the app', 'code', { inputmode: 'numeric', autocomplete: 'one-time-code', required: true }),
  ];
  ask('Sign in from afar', fields, submit('Turn on'), async (data) => {
    if (data.get('passphrase') !== data.get('again')) throw new Error('The two passphrases differ.');
    await renew('passphrase/set', { passphrase: data.get('passphrase'), secret, code: data.get('code') });
    shown.refresh();
    return 'Signing in by passphrase is on. Other browsers are signed out.';
  });
}
