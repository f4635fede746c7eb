import { keepKey } from './session.js';

const response = await fetch('/dashboard/api/sign-in', { method: 'POST', body: JSON.stringify({ link: location.hash.slice(1) }) });
const answer = await response.json();
if (response.ok) keepKey(answer.key);
document.body.textContent = response.ok ? 'Signed in.' : answer.error.remedy;
