// Adds the session's key to each form that a server-rendered page posts to this gateway.

import { ownerKey } from './session.js';
import './theme.js';

for (const form of document.forms) {
  const target = new URL(form.getAttribute('action') ?? '', location.href);
  if (form.getAttribute('method') === 'post' && target.origin === location.origin) {
    form.addEventListener('formdata', (event) => event.formData.set('owner_key', ownerKey()));
  }
}
document.querySelector('form[data-submit-at-once]')?.submit();
