// The half of the owner's session that only this origin's scripts can read. See OwnerSessions.

const NAME = 'fleetbridge-owner-key';

export const ownerKey = () => localStorage.getItem(NAME) ?? '';
export const keepKey = (key) => localStorage.setItem(NAME, key);
export const forgetKey = () => localStorage.removeItem(NAME);

/** Runs the listener when another tab signs in. */
export function onSignIn(listener) {
  addEventListener('storage', (event) => event.key === NAME && event.newValue && listener());
}
