// The AI tab group. It is known by its title, which outlasts a restart of the browser.

const TITLE = "Fleetbridge AI";

export function aiGroups() {
  return chrome.tabGroups.query({ title: TITLE });
}

/** @type {Promise<unknown>} */
let grouping = Promise.resolve();

/** A new group has no title until this resolves. */
export function groupingDone() {
  return grouping;
}

/**
 * One at a time, or two callers would each make a group.
 * @param {chrome.tabs.Tab} tab
 */
export function addToGroup({ id, windowId }) {
  const added = grouping.then(async () => {
    const tabIds = /** @type {number} */ (id);
    const group = (await aiGroups()).find((any) => any.windowId === windowId);
    const place = group ? { groupId: group.id } : { createProperties: { windowId } };
    const groupId = await chrome.tabs.group({ tabIds, ...place });
    if (!group) await chrome.tabGroups.update(groupId, { title: TITLE, color: "purple" });
  });
  grouping = added.catch(() => {});
  return added;
}

/** Opens an empty tab in the group, in the background. */
export async function openInGroup() {
  const [group] = await aiGroups();
  const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
  const window = windows.find(({ focused }) => focused) ?? windows[0];
  const windowId =
    group?.windowId ?? (window ?? (await chrome.windows.create({ focused: false })))?.id;
  const tab = await chrome.tabs.create({ url: "about:blank", active: false, windowId });
  await addToGroup(tab);
  return /** @type {number} */ (tab.id);
}
