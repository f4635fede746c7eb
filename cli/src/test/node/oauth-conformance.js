// The conformance suite's authorization scenarios, with a browser to open the URL that they print.
// OAuthIT runs it as: node oauth-conformance.js CALLBACK_PORT
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { allow, fleetbridge, gateway, openBrowser, signIn } from "./oauth-owner.js";

const port = process.argv[2];
const id = fleetbridge("oauth", "add-client", "suite", "--redirect", "http://127.0.0.1/callback");
const { browser, page } = await openBrowser();
const options = ["--url", gateway, "--client-id", id, "--port", port, "--resource", `${gateway}/mcp`];
const suite = spawn(process.execPath, ["node_modules/.bin/conformance", "authorization", ...options], {
  stdio: ["ignore", "pipe", "inherit"],
});
process.on("exit", () => suite.kill());
const ended = once(suite, "exit");

for await (const line of createInterface(suite.stdout)) {
  console.log(line);
  if (line.startsWith(`${gateway}/authorize?`)) {
    await page.goto(line, { waitUntil: "commit" });
    await signIn(page);
    await allow(page, "laptop");
  }
}
await browser.close();
[process.exitCode] = await ended;
