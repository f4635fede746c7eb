// An upstream MCP server for tests: server.js modern|legacy [PORT]. With no port it uses stdio.
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Session } from "./session.js";

const [era, port] = process.argv.slice(2);
const modern = era === "modern";
const json = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });

function serveStdio() {
  console.log("A banner that is no JSON, and {a brace}.");
  const send = (message) => console.log(json(message));
  const session = new Session(modern, send);
  createInterface({ input: process.stdin }).on("line", (source) => session.take(JSON.parse(source), send, { source }));
}

function eventsTo(response) {
  response.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
  return (message) => response.write(`event: message\r\ndata: ${json(message)}\r\n\r\n`);
}

function serveHttp() {
  const sessions = new Map(modern ? [[undefined, new Session(true)]] : []);
  createServer(async (request, response) => {
    if (request.url !== "/mcp/") return response.writeHead(307, { Location: "/mcp/" }).end();
    const source = await text(request);
    const message = source ? JSON.parse(source) : {};
    let id = request.headers["mcp-session-id"];
    if (!modern && message.method === "initialize") {
      response.setHeader("Mcp-Session-Id", (id = crypto.randomUUID()));
      sessions.set(id, new Session(false, () => {}));
    }
    const session = sessions.get(id);
    if (!session) return response.writeHead(id ? 404 : 400).end("No session");
    if (request.method === "GET") return (session.unasked = eventsTo(response));
    if (request.method === "DELETE") return sessions.delete(id), response.end();
    if (modern) response.on("close", () => session.cancel(message.id));
    const isRequest = message.method && message.id !== undefined;
    if (!isRequest) response.writeHead(202);
    await session.take(message, isRequest && eventsTo(response), { source, headers: request.headers });
    response.end();
  }).listen(Number(port), "127.0.0.1", () => console.error("listening"));
}

port ? serveHttp() : serveStdio();
