// Each action of the dashboard in Chromium, by keyboard, checked by its effect. The steps build on
// each other.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, beforeEach, test } from "node:test";
import { byKeyboard, callTool, closeAll, faults, folder, gateway, grantTo, newPage, onMachine, owner, totp, write } from "./scene.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const PASSPHRASE = "seven quiet harbour lights";

const page = await newPage();
const dialog = page.getByRole("dialog");
const press = (name, within = page) => byKeyboard(within.getByRole("button", { name, exact: true }));
const follow = (name, within = page) => byKeyboard(within.getByRole("link", { name }));
const sees = (text, within = page) => within.getByText(text).first().waitFor();
const row = (text) => page.getByRole("row").filter({ hasText: text });
const open = (view) => page.goto(`/dashboard#/${view}`);
const onLaptop = (tool, fields) => callTool(token, tool, { device: "laptop", ...fields });
const fileOnLaptop = (name) => readFileSync(`${folder}/laptop/root/${name}`, "utf8");
const deviceNamed = (name) => JSON.parse(owner("devices", "--json")).find(({ device }) => device === name);
let token, laptopSays, failed;

after(closeAll);
beforeEach(() => assert.ok(!failed, "an earlier step failed"));
afterEach((step) => {
  failed ||= !step.passed;
  assert.deepEqual(faults.splice(0), []);
});

async function confirm(label) {
  await press(label, dialog);
  await dialog.waitFor({ state: "detached" });
}

test("the link from up signs in once, and a stranger sees only the way in", async () => {
  await page.goto(process.env.FIRST_LINK);
  await sees("Add your first remote device");
  const stranger = await newPage();
  await stranger.goto("/");
  await sees("Sign in as the owner", stranger);
  await stranger.goto(process.env.FIRST_LINK);
  await sees("This link has been used", stranger);
  await stranger.context().close();
});

test("an invite, made by keyboard, enrols a device that then appears in the picture", async () => {
  await page.getByRole("button", { name: "Make an invite" }).press("Enter");
  await page.keyboard.type("not a name\n");
  await sees("cannot name a device", dialog);
  await dialog.getByLabel("Name", { exact: true }).fill("laptop");
  await page.keyboard.press("Tab");
  await page.keyboard.type("env=test\n");
  write("laptop/home/device.yaml", "search: {stall_ms: 1000}\n");
  laptopSays = onMachine("laptop", `${await dialog.locator("code").textContent()} --write --commands --no-sandbox`);
  await page.keyboard.press("Escape");
  await follow("laptop", page.locator(".branch", { hasText: "gateway" }));
  await sees("env=test");
  await sees(/GiB free of/);
});

test("labels are replaced, and the list is searched by them", async () => {
  await press("Edit labels");
  await dialog.getByLabel("Labels").fill("team=web, os=linux");
  await confirm("Save");
  assert.deepEqual(deviceNamed("laptop").labels, { team: "web", os: "linux" });
  await open("devices?q=team=ops");
  await sees("No device matches.");
  await page.getByLabel("Search devices").fill("team=web");
  await row("laptop").getByText("Online").waitFor();
});

test("a token is created with the scopes that were ticked", async () => {
  await open("access");
  await press("Create a token");
  await dialog.getByLabel("Name", { exact: true }).fill("claude");
  await byKeyboard(dialog.getByLabel("computer:write"), "Space");
  await byKeyboard(dialog.getByLabel("computer:execute"), "Space");
  await press("Create", dialog);
  token = await dialog.locator("code").textContent();
  await confirm("Done");
  assert.equal(await row("claude").locator(".badges").textContent(), "computer:executecomputer:readcomputer:write");
  assert.match(await onLaptop("read_file", { path: "notes.txt" }), /second line/);
});

test("another caller's session is shown as text, and stopped", async () => {
  const [, session_id] = /session_id=(\S+)/.exec(await onLaptop("start_process", { command: `sleep 600 # ${MARKUP}`, wait_seconds: 0 }));
  await open("devices/laptop/sessions");
  await press("Stop", row(MARKUP));
  await confirm("Stop");
  await sees(/^Exit/, row(MARKUP));
  assert.match(await onLaptop("read_process_output", { session_id }), /exit/);
});

test("a search shows its restarts, and is stopped", async () => {
  for (let i = 0; i < 90; i++) write(`laptop/root/slow/${i}.txt`, `${"a".repeat(60)}!b\n`);
  const reply = onLaptop("search_code", { path: "slow", pattern: "^(a+)+\\1b", regex: true, timeout_ms: 300_000 });
  await follow("Searches");
  await row("Running").locator(".badge.warn").waitFor();
  await press("Stop");
  await row("Cancelled").waitFor();
  await reply;
  assert.match(await onLaptop("list_searches"), /cancelled/);
});

test("a change is undone from its diff", async () => {
  await onLaptop("edit_block", { path: "notes.txt", old_string: "second line", new_string: MARKUP });
  await follow("Changes");
  await press("Review", row("edit_block"));
  await sees("-second line", dialog);
  await sees(`+${MARKUP}`, dialog);
  await confirm("Undo this change");
  assert.equal(fileOnLaptop("notes.txt"), "first line\nsecond line\n");
});

test("the inbox shows the exact diff and command, and approves, takes back and denies", async () => {
  write("laptop/root/.bashrc", "umask 077\n");
  const edit = () => onLaptop("write_file", { path: ".bashrc", content: "alias a=b\n", mode: "rewrite" });
  const remove = (path) => onLaptop("run_command", { command: `rm -r ${path} # \u202e${MARKUP}` });
  for (const ask of [edit, () => remove("slow"), () => remove("other")]) assert.match(await ask(), /APPROVAL_REQUIRED/);
  await follow(/Approvals\s*3/);
  const [first, second, third] = ["+alias a=b", "rm -r slow", "rm -r other"].map((hasText) => page.getByRole("article").filter({ hasText }));
  assert.equal(await second.locator("pre").textContent(), `rm -r slow # U+202E${MARKUP}`);
  await sees("-umask 077", first);
  await press("Approve", first);
  await sees("Approved.", first.locator(":focus-within"));
  await edit();
  assert.equal(fileOnLaptop(".bashrc"), "alias a=b\n");
  await press("Deny", second);
  await third.getByLabel("How long").selectOption("For an hour");
  await press("Approve", third);
  await sees("Approved.", third);
  for (const _ of [1, 2]) assert.match(await remove("other"), /^exit 1/);
  await press("Take it back", third);
  await sees("Denied", third);
  for (const path of ["slow", "other"]) assert.match(await remove(path), /APPROVAL_DENIED/);
});

test("the charts count the calls and their errors", async () => {
  await open("overview");
  await page.getByLabel("Period").selectOption("Last 5 minutes");
  await page.getByRole("img", { name: /^Call rate: [1-9]\d calls/ }).waitFor();
  await page.getByRole("img", { name: /^Errors: 5 / }).waitFor();
});

test("the audit log is paged, filtered and exported, and a caller's formula stays text", async () => {
  for (let i = 0; i < 60; i++) await onLaptop("read_file", { path: `=SUM(${i})` });
  await open("audit?caller=claude");
  await page.getByLabel("Text", { exact: true }).fill("=sum(");
  await press("Search");
  await sees("50 records");
  await press("Show older");
  await sees("60 records");
  await press("View", row("=SUM(59)"));
  await sees("NOT_FOUND", dialog);
  await confirm("Done");
  const exported = async (label) => {
    const [download] = await Promise.all([page.waitForEvent("download"), press(label)]);
    return readFileSync(await download.path(), "utf8").trimEnd().split("\n");
  };
  assert.deepEqual((await exported("Export JSONL")).map((line) => JSON.parse(line).arguments.path), Array.from({ length: 60 }, (_, i) => `=SUM(${59 - i})`));
  const csv = await exported("Export CSV");
  assert.equal(csv.length, 61);
  assert.match(csv[1], /"read_file","NOT_FOUND",.*"\{""path"":""=SUM\(59\)/);
});

test("a command's row names its program, and an object in an answer stays text", async () => {
  await open("audit?tool=start_process");
  await row("start_process").getByText("sleep", { exact: true }).first().waitFor();
  const records = [{ time: new Date().toISOString(), event: "call", tool: "odd", arguments: { path: { hidden: true } } }];
  await page.route("**/api/audit", (route) => route.fulfill({ json: { records } }), { times: 1 });
  await press("Search");
  await sees('{"hidden":true}', row("odd"));
});

test("a grant, a client and then all grants are revoked", async () => {
  const tokens = [];
  for (const name of [MARKUP, "Second", "Third", "Fourth"]) tokens.push(await grantTo(name, page));
  const refused = async () => (await Promise.all(tokens.map((each) => callTool(each, "list_devices")))).map((reply) => reply === 401);
  await open("access");
  await press("Revoke", row(MARKUP).first());
  await confirm("Revoke");
  assert.deepEqual(await refused(), [true, false, false, false]);
  await press("Revoke", row("Second").filter({ hasText: "Registered" }));
  await confirm("Revoke");
  assert.deepEqual(await refused(), [true, true, false, false]);
  await press("Revoke all");
  await confirm("Revoke");
  assert.deepEqual(await refused(), [true, true, true, true]);
});

test("a machine joins by its code when the keys match, and another is turned away", async () => {
  for (const [name, answer, ending] of [["desk", "Confirm", /Connected to/], ["stray", "Turn it away", /turned this machine away/]]) {
    await open("devices");
    await follow("Enter a code");
    const says = onMachine(name, await page.locator(".copyable code").textContent());
    const [, code, ...keys] = await says(/code {2,}(\S+)\s+device key +(.+)\s+gateway key +(.+)\n/);
    await page.getByLabel("Code").fill(code.toLowerCase());
    await press("Continue");
    await page.getByLabel("Name", { exact: true }).fill(name);
    assert.deepEqual(await page.locator(".facts code").allTextContents(), keys);
    await press(answer);
    await says(ending);
  }
  await row("desk").waitFor();
  assert.equal(deviceNamed("stray"), undefined);
});

test("no view is wider than a phone, and the theme is kept", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  const views = { overview: "Call rate", devices: "team=web", "devices/laptop": "GiB free", "devices/laptop/sessions": "sleep 600", "devices/laptop/changes": "notes.txt", approvals: "Nothing is waiting", audit: "50 records", access: "claude", settings: "Sign in from afar" };
  for (const [view, text] of Object.entries(views)) {
    await open(view);
    await sees(text);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
  }
  await page.getByLabel("Theme").selectOption("Dark");
  await page.reload();
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
});

test("a passphrase and a code sign in from afar, until failures lock them out", async () => {
  await press("Set up");
  const secret = await dialog.locator("code").textContent();
  for (const label of [/^Passphrase/, "Once more"]) await dialog.getByLabel(label).fill(PASSPHRASE);
  await dialog.getByLabel("Code from the app").fill(totp(secret));
  await confirm("Turn on");
  const afar = await newPage();
  const signIn = async (code) => {
    await afar.getByLabel("Passphrase").fill(PASSPHRASE);
    await afar.getByLabel("Code from your").fill(code);
    await Promise.all([afar.waitForResponse(/api\/sign-in$/), press("Sign in", afar)]);
    await afar.locator("[aria-busy]").waitFor({ state: "detached" });
  };
  await afar.goto("/dashboard#/devices");
  const code = totp(secret, 1);
  await signIn(code);
  await afar.getByRole("link", { name: "laptop" }).waitFor();
  await press("Sign them out");
  await confirm("Sign out");
  for (let i = 0; i < 5; i++) {
    await signIn(code);
    await sees("The passphrase or the code is wrong", afar);
  }
  await signIn(code);
  await sees("locked for 1 min", afar);
  await press("Turn off");
  await confirm("Turn off");
  await afar.goto("/dashboard/sign-in?next=//localhost:1/");
  await afar.getByLabel("Or paste the link here").fill(owner("dashboard"));
  assert.equal(await afar.getByLabel("Passphrase").count(), 0);
  await press("Use the link", afar);
  await afar.waitForURL(`${gateway}/dashboard`);
  await afar.context().close();
});

test("a device and a token are revoked, and the owner signs out", async () => {
  await open("devices/laptop");
  await press("Revoke");
  await confirm("Revoke");
  await laptopSays(/revoked/i);
  await open("access");
  await press("Revoke", row("claude"));
  await confirm("Revoke");
  assert.equal(await callTool(token, "list_devices"), 401);
  await press("Sign out");
  await sees("Sign in as the owner");
  await open("devices");
  await page.waitForURL(/sign-in\?next=/);
});
