// Requests to the gateway. Each failure is an Error that says what happened and what to do.

import { keepKey, ownerKey } from '../session.js';

const LIMIT_MILLIS = 70_000;

let renewing = Promise.resolve();

/** Its objects are frozen, which keeps `h` from taking one for an element's attributes. */
const parse = (text) => JSON.parse(text, (_, value) => (Array.isArray(value) ? value : Object.freeze(value)));

export async function post(path, body = {}) {
  let response, answer;
  try {
    response = await fetch(`/dashboard/api/${path}`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', 'Fleetbridge-Owner-Key': ownerKey() },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(LIMIT_MILLIS),
    });
    answer = parse(await response.text());
  } catch {
    throw new Error('The gateway does not answer. Check that it is running.');
  }
  if (response.ok) return answer;
  throw Object.assign(new Error(`${answer.error.message} ${answer.error.remedy ?? ''}`), { status: response.status });
}

/** Posts as the owner, and leaves for the sign-in page once the session has ended. */
export async function api(path, body) {
  const key = ownerKey();
  try {
    return await post(path, body);
  } catch (failure) {
    if (failure.status === 401) {
      await renewing;
      if (ownerKey() !== key) return api(path, body);
      location.replace(`/dashboard/sign-in?next=${encodeURIComponent(location.pathname + location.hash)}`);
    }
    throw failure;
  }
}

/** Posts a request that is answered with a new session. */
export function renew(path, body) {
  const done = post(path, body).then(({ key }) => keepKey(key));
  renewing = done.catch(() => {});
  return done;
}

/** One of the owner's commands, by the name of its record in OwnerRequest. */
export const command = (name, fields = {}) => api('command', { name, arguments: fields });

export const report = async (name, fields) => parse((await command(name, fields)).data);

export const call = (device, tool, fields = {}) => api('call', { device, tool, arguments: fields });
