// A chat that hosts the prompt box as an MCP App, in Chromium. It prints the message that the box
// sent. WorkspacesIT runs it as:
//   node widget-host.js URL WORKSPACE
import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import * as clients from "./clients.js";

const [url, workspace] = process.argv.slice(2);
const { client, callTool } = await clients.v1("http", url);
const selected = await callTool({ name: "workspace_select", arguments: { id: workspace } });
const workspace_binding = selected.content[0].text.match(/workspace_binding=(\w+)/)[1];
const tool = (await client.listTools()).tools.find(({ name }) => name === "compose_prompt");
const [app] = (await client.readResource({ uri: tool._meta.ui.resourceUri })).contents;
assert.equal(app.mimeType, "text/html;profile=mcp-app");

// Runs in the host page. The frame gets no origin, no forms and no network.
function host({ html, opening }) {
  const frame = document.createElement("iframe");
  const policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
  const post = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
  window.chat = [];
  addEventListener("message", async ({ data: { id, method, params } }) => {
    if (method === "ui/initialize") {
      const { protocolVersion } = params;
      const hostInfo = { name: "test-host", version: "1" };
      post({ id, result: { protocolVersion, hostInfo, hostCapabilities: {}, hostContext: { theme: "dark" } } });
    } else if (method === "ui/notifications/initialized") {
      post({ method: "ui/notifications/tool-input", params: { arguments: opening } });
    } else if (method === "ui/notifications/size-changed") {
      frame.height = params.height;
    } else if (method === "tools/call") {
      post({ id, result: await window.callTool(params) });
    } else if (method === "ui/message") {
      window.chat.push(params);
      post({ id, result: {} });
    }
  });
  frame.sandbox = "allow-scripts";
  frame.width = 600;
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${policy}">`);
  document.body.append(frame);
}

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
try {
  const page = await browser.newPage();
  await page.exposeFunction("callTool", (params) => callTool(params));
  await page.evaluate(host, { html: app.text, opening: { workspace_binding } });
  await page.locator("iframe[height]").waitFor();
  const box = page.frameLocator("iframe");
  const input = box.getByLabel("Prompt");

  await input.fill("/plan <b>fix</b> @cart.py, not @../blog/post.md or me@example.com");
  await box.getByRole("button", { name: "Send" }).click();
  await box.getByText("Sent.").waitFor();
  assert.equal(await input.inputValue(), "");

  await callTool({ name: "workspace_clear", arguments: { workspace_binding } });
  await input.fill("too late");
  await input.press("Enter");
  await box.getByText("WORKSPACE_REQUIRED").waitFor();
  assert.equal(await input.inputValue(), "too late");

  const chat = await page.evaluate(() => window.chat);
  assert.deepEqual(chat.map(({ role }) => role), ["user"]);
  console.log(chat[0].content[0].text);
} finally {
  await browser.close();
  await client.close();
}
