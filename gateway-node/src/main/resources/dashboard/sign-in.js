// The sign-in page, for the console and for any other page of the owner's.

import { post, renew } from './parts/api.js';
import { failureNotice } from './parts/controls.js';
import { h } from './parts/dom.js';
import { field, form, submit } from './parts/form.js';
import { onSignIn } from './session.js';
import './theme.js';

/** Goes on to the page that sent the owner here, if that is one of this gateway's. */
function proceed() {
  const next = URL.parse(new URLSearchParams(location.search).get('next') ?? '/dashboard', location.origin)?.href;
  location.replace(next?.startsWith(`${location.origin}/`) ? next : '/dashboard');
}

const signIn = (proof) => renew('sign-in', proof).then(proceed);

const byPassphrase = () => form(
  [
    field('Passphrase', 'passphrase', { type: 'password', autocomplete: 'current-password', required: true, autofocus: true }),
    field('Code from your authenticator', 'code', { inputmode: 'numeric', autocomplete: 'one-time-code', required: true }),
  ],
  submit('Sign in'),
  (data) => signIn(Object.fromEntries(data)));

const byLink = () => form(
  [
    h('p', 'Run this on the gateway’s machine, and open the link that it prints.'),
    h('pre', 'fleetbridge dashboard'),
    field('Or paste the link here', 'link', { required: true }),
  ],
  submit('Use the link'),
  (data) => signIn({ link: data.get('link').trim().split('#').at(-1) }));

async function start() {
  const link = location.hash.slice(1);
  history.replaceState(null, '', location.pathname + location.search);
  let failure, ways;
  try {
    ways = await post('sign-in/ways');
    if (link) return await signIn({ link });
  } catch (refusal) {
    failure = refusal;
  }
  document.body.replaceChildren(h('main.sheet.narrow',
    h('p.brand', h('img', { src: '/dashboard/assets/logo.svg', alt: '' }), 'Fleetbridge'),
    h('div.card',
      h('h1', 'Sign in as the owner'),
      failure && failureNotice(failure),
      ways?.passphrase ? [byPassphrase(), h('details', h('summary', 'Use a link instead'), byLink())] : byLink())));
}

onSignIn(proceed);
addEventListener('hashchange', start);
start();
