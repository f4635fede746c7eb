// Runs the official conformance suite against a gateway: conformance.js URL PROXY_PORT FLAG...
// The suite can send no token, so it goes through a proxy that adds one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer, request as send } from "node:http";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

const [url, port, ...flags] = process.argv.slice(2);

// The suite has no flag to leave out the scenarios that it does not score, so it runs from a copy
// whose requirement sets end before them.
function withoutUnscored() {
  const installed = resolve("node_modules/@modelcontextprotocol/conformance");
  const top = mkdtempSync(join(homedir(), "suite-"));
  process.on("exit", () => rmSync(top, { recursive: true }));
  const copy = join(top, "conformance");
  cpSync(installed, copy, { recursive: true, filter: (path) => path !== join(installed, "node_modules") });
  symlinkSync(join(installed, "node_modules"), join(copy, "node_modules"));
  symlinkSync(resolve("node_modules"), join(top, "node_modules"));
  for (const name of readdirSync(join(copy, "requirements"))) {
    const file = join(copy, "requirements", name);
    writeFileSync(file, readFileSync(file, "utf8").split(/^not_scored:/m)[0]);
  }
  return join(copy, "dist/index.js");
}

const proxy = createServer((request, response) => {
  const headers = { ...request.headers, authorization: `Bearer ${process.env.FLEETBRIDGE_TOKEN}` };
  const onward = send(url, { method: request.method, headers, agent: false }, (answer) => {
    const { connection, ...rest } = answer.headers;
    response.writeHead(answer.statusCode, rest).flushHeaders();
    answer.pipe(response);
  });
  onward.on("error", () => response.destroy());
  response.on("close", () => onward.destroy());
  request.pipe(onward);
}).listen(Number(port), "127.0.0.1");
await once(proxy, "listening");

const suite = [withoutUnscored(), "server", "--url", `http://127.0.0.1:${port}/mcp`, ...flags];
const [code] = await once(spawn(process.execPath, suite, { stdio: "inherit" }), "exit");
process.exit(code);
