// Runs the official conformance suite against a gateway: conformance.js URL PROXY_PORT FLAG...
// The suite can send no token, so it goes through a proxy that adds one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request as send } from "node:http";

const [url, port, ...flags] = process.argv.slice(2);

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

const suite = ["node_modules/.bin/conformance", "server", "--url", `http://127.0.0.1:${port}/mcp`, ...flags];
const [code] = await once(spawn(process.execPath, suite, { stdio: "inherit" }), "exit");
process.exit(code);
