// The parameters of an address that may hold a password. They are known by name: comparing values
// would let a caller confirm a guess.

const MAX_HOSTS = 200;
const MAX_NAMES = 100;
const MAX_NAME_CHARS = 100;
const ANY_NAME = `[^=&#]{0,${MAX_NAME_CHARS}}`;
const USER_AND_PASSWORD = "^(https?://[^/?#:]*:)[^/?#]*(?=@)";
const TELLING_NAME = "[\\w.%[\\]-]{0,40}(?:passw|passphrase|passcode|pwd)[\\w.%[\\]-]{0,40}";

/**
 * By host, a pattern for each name that a page has used while it held a password.
 * @type {Map<string, string[]>}
 */
const suspects = new Map();

export const suspectsLoaded = chrome.storage.session.get("suspects").then((saved) => {
  for (const [host, names] of /** @type {[string, string[]][]} */ (saved.suspects ?? [])) {
    suspects.set(host, names);
  }
});

chrome.runtime.onMessage.addListener(({ host, parameters }) => {
  if (parameters) void suspectsLoaded.then(() => suspect(host, parameters));
});

/**
 * @param {string} host
 * @param {string[]} parameters
 */
function suspect(host, parameters) {
  const added = parameters.map((name) => name.slice(0, MAX_NAME_CHARS).replace(/\W/g, "\\$&"));
  const names = [...new Set([...(suspects.get(host) ?? []), ...added])];
  suspects.delete(host);
  // Forgetting the oldest names would let a caller crowd out the one that matters.
  suspects.set(host, names.length > MAX_NAMES ? [ANY_NAME] : names);
  for (const oldest of [...suspects.keys()].slice(0, -MAX_HOSTS)) suspects.delete(oldest);
  return chrome.storage.session.set({ suspects: [...suspects] });
}

/**
 * Matches each value that is withheld on that site, also in an address within an address. Group 1
 * or 2 is what comes before the value.
 * @param {string} address
 */
export function secretParameters(address) {
  const host = URL.canParse(address) ? new URL(address).hostname : "";
  const names = [TELLING_NAME, ...(suspects.get(host) ?? [])].join("|");
  return `${USER_AND_PASSWORD}|((?:[?&#]|%3F|%26|%23)(?:${names})(?:=|%3D))[^&#]+`;
}

/**
 * @param {string} address
 * @param {string} text that may repeat it, as the title of an untitled page does
 */
export function withoutSecrets(address, text = address) {
  return text.replace(new RegExp(secretParameters(address), "gi"), "$1$2…");
}
