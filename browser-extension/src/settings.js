// What the person chooses in the side panel. No request of the device can change it.

export const settings = { paused: false, shared: false, pairingCode: "" };

async function load() {
  Object.assign(settings, await chrome.storage.local.get(Object.keys(settings)));
}

export const settingsLoaded = load();

/** @param {() => void} listener runs once `settings` holds a change */
export function onSettingsChanged(listener) {
  chrome.storage.local.onChanged.addListener(() => load().then(listener));
}
