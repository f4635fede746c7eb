// One client's day on a running fleet. NodeClientsIT runs it as:
//   node story.js v1|v2 http|stdio URL|LAUNCHER
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import * as clients from "./clients.js";

const [generation, transport, target] = process.argv.slice(2);
const { client, revision, callTool } = await clients[generation](transport, target);

async function call(device, name, args, options) {
  const result = await callTool({ name, arguments: { device, ...args } }, options);
  assert.ok(!result.isError, result.content[0].text);
  return result.content[0].text;
}

function assertHolds(text, part) {
  assert.ok(text.includes(part), `expected ${part} in ${text}`);
}

async function workOn(device, machine) {
  const path = `${generation}${transport}${device}.txt`;
  const mark = `${path} café`;
  assertHolds(await call(device, "read_file", { path: "notes.txt" }), `notes of ${machine}`);
  await call(device, "write_file", { path, content: "first\ndraft\n" });
  await call(device, "edit_block", { path, old_string: "draft", new_string: mark });
  assertHolds(await call(device, "search_code", { path: ".", pattern: mark }), `${path}:2:${mark}`);
  assertHolds(await call(device, "run_command", { command: `cat ${path}` }), `first\n${mark}`);
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

// Progress shows the command's output, and so its pid. Left alone, it would outlast the test.
async function cancelOn(device) {
  const cancel = new AbortController();
  let pid;
  const onprogress = ({ message }) => {
    pid = Number(message.match(/pid=(\d+)/)?.[1]);
    if (pid && isRunning(pid)) {
      cancel.abort("no longer wanted");
    }
  };
  const args = { command: "echo pid=$$; exec sleep 300", timeout_seconds: 300 };
  await assert.rejects(
    call(device, "run_command", args, { signal: cancel.signal, onprogress }),
    /no longer wanted/,
  );
  for (const deadline = Date.now() + 30_000; isRunning(pid); await pause(25)) {
    assert.ok(Date.now() < deadline, `the cancelled command still runs on ${device}`);
  }
}

assertHolds(client.getInstructions(), "list_devices");
const { tools } = await client.listTools();
assert.ok(tools.some((tool) => tool.name === "run_command"));
await cancelOn("local");
await cancelOn("laptop");
await workOn("local", "gateway");
await workOn("laptop", "laptop");
await client.close();
console.log(`spoke ${revision}`);
