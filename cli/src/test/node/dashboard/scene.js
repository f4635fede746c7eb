// What stands around the dashboard: machines, an assistant, an authenticator app and a browser.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { chromium } from "playwright-core";

export const { GATEWAY: gateway, LAUNCHER: launcher, HOME: folder } = process.env;

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
const machines = [];

/** Script errors and breaches of the content security policy, in any page. */
export const faults = [];

export async function newPage(options) {
  const page = await (await browser.newContext({ baseURL: gateway, ...options })).newPage();
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(gateway) || faults.push(`left for ${request.url()}`));
  return page;
}

/** Tabs to a control, which must show that it has the focus, and presses the key on it. */
export async function byKeyboard(control, key = "Enter") {
  const { keyboard } = control.page();
  const tabToward = (element) => {
    if (element.matches(":focus-visible")) return null;
    const isBehind = element.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING;
    return isBehind ? "Shift+Tab" : "Tab";
  };
  for (let tabs = 0, tab; (tab = await control.evaluate(tabToward)); tabs++) {
    assert.ok(tabs < 150, `Tab does not reach ${control}`);
    await keyboard.press(tab);
  }
  await keyboard.press(key);
}

export async function closeAll() {
  machines.forEach((machine) => machine.kill("SIGKILL"));
  await browser.close();
}

export const owner = (...words) => execFileSync(launcher, words, { encoding: "utf8", stdio: "pipe" }).trim();

export function write(path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

/** Runs a command line that the dashboard showed, on a machine of that name. */
export function onMachine(name, line) {
  write(`${name}/root/notes.txt`, "first line\nsecond line\n");
  const env = { ...process.env, FLEETBRIDGE_HOME: join(folder, name, "home") };
  const machine = spawn(launcher, line.split(" ").slice(1), { cwd: join(folder, name, "root"), env });
  machines.push(machine);
  let log = "";
  machine.stderr.on("data", (text) => (log += text));
  const ended = once(machine, "close").then(() => "ended");
  return async function says(pattern) {
    while (!pattern.test(log) && (await Promise.race([once(machine.stderr, "data"), ended])) !== "ended");
    assert.match(log, pattern);
    return pattern.exec(log);
  };
}

/** The text of a tool's reply, or the HTTP status if the token is refused. */
export async function callTool(token, name, fields = {}) {
  const response = await fetch(`${gateway}/mcp`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json", Accept: "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: crypto.randomUUID(), method: "tools/call", params: { name, arguments: fields } }),
  });
  return response.ok ? (await response.json()).result.content[0].text : response.status;
}

/** Registers a client, has the owner allow it in that page, and returns its access token. */
export async function grantTo(name, page) {
  const post = async (url, body, headers) => (await fetch(url, { method: "POST", body, headers })).json();
  const server = await (await fetch(`${gateway}/.well-known/oauth-authorization-server`)).json();
  const redirect_uri = `${gateway}/dashboard/assets/logo.svg`;
  const metadata = { client_name: name, redirect_uris: [redirect_uri], token_endpoint_auth_method: "none" };
  const { client_id } = await post(server.registration_endpoint, JSON.stringify(metadata), { "Content-Type": "application/json" });
  const code_verifier = "v".repeat(43);
  const code_challenge = Buffer.from(await crypto.subtle.digest("SHA-256", Buffer.from(code_verifier))).toString("base64url");
  const common = { client_id, redirect_uri, resource: `${gateway}/mcp` };
  await page.goto(`${server.authorization_endpoint}?${new URLSearchParams({ ...common, response_type: "code", code_challenge, code_challenge_method: "S256" })}`);
  await page.getByLabel("Every device").check();
  await page.getByRole("button", { name: "Allow" }).click();
  await page.waitForURL(/[?&]code=/);
  const code = new URL(page.url()).searchParams.get("code");
  return (await post(server.token_endpoint, new URLSearchParams({ ...common, grant_type: "authorization_code", code, code_verifier }))).access_token;
}

/** What an authenticator app shows, that many steps from now. */
export function totp(secret, steps = 0) {
  const key = [...secret].reduce((bits, letter) => bits * 32n + BigInt("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter)), 0n);
  const hex = (value, digits) => Buffer.from(value.toString(16).padStart(digits, "0"), "hex");
  const hash = createHmac("sha1", hex(key, 40)).update(hex(Math.floor(Date.now() / 30_000) + steps, 16)).digest();
  return String((hash.readUInt32BE(hash[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}
