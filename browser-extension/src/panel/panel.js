// The side panel, which is also the options page.

import { addToGroup, aiGroups, openInGroup } from "../group.js";
import { onSettingsChanged, settings, settingsLoaded } from "../settings.js";

/** @param {string} id */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {chrome.tabs.Tab} tab */
function row({ id, title, url }) {
  const item = document.createElement("li");
  const button = item.appendChild(document.createElement("button"));
  button.textContent = title || url || "";
  button.onclick = () => chrome.tabs.update(id, { active: true });
  return item;
}

async function render() {
  const [{ status }, groups, tabs] = await Promise.all([
    chrome.storage.session.get("status"),
    aiGroups(),
    chrome.tabs.query({}),
    settingsLoaded,
  ]);
  const { paused, shared } = settings;
  part("status").textContent = paused
    ? "Paused. Assistants can neither read nor act."
    : String(status ?? "Connecting…");
  part("status").classList.toggle("ready", !paused && status === "Connected.");
  part("pause").textContent = paused ? "Resume" : "Pause";
  part("shared").checked = shared;
  part("fold").textContent = groups[0]?.collapsed ? "Expand" : "Collapse";
  part("fold").disabled = !groups.length;
  part("tabs").replaceChildren(
    ...tabs.filter((tab) => groups.some(({ id }) => id === tab.groupId)).map(row),
  );
}

part("pause").onclick = () => chrome.storage.local.set({ paused: !settings.paused });
part("shared").onchange = () => chrome.storage.local.set({ shared: part("shared").checked });
part("create").onclick = openInGroup;
part("add").onclick = async () => {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  if (tab) await addToGroup(tab);
};
part("fold").onclick = async () => {
  const groups = await aiGroups();
  for (const { id } of groups)
    await chrome.tabGroups.update(id, { collapsed: !groups[0]?.collapsed });
};
part("pairing").onsubmit = (event) => {
  event.preventDefault();
  void chrome.storage.local.set({ pairingCode: part("code").value });
  part("code").value = "";
};

onSettingsChanged(render);
chrome.storage.session.onChanged.addListener(render);
chrome.tabs.onUpdated.addListener(render);
chrome.tabs.onRemoved.addListener(render);
chrome.tabGroups.onUpdated.addListener(render);
void render();
