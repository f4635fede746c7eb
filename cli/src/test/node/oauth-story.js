// An official client that starts with nothing but the gateway's URL. OAuthIT runs it as:
//   node oauth-story.js v1|v2
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { allow, fleetbridge, gateway, openBrowser, signIn } from "./oauth-owner.js";

const generation = process.argv[2];
const name = `Story ${generation}`;
const sdk =
  generation === "v2"
    ? await import("@modelcontextprotocol/client")
    : {
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
        ...(await import("@modelcontextprotocol/sdk/client/auth.js")),
      };

// The client's own site. Under the name localhost it is another site than the gateway's, as a real
// one is, so the browser holds the owner's cookie back on the way in.
const kept = {};
const site = createServer((_, response) => {
  response.setHeader("Content-Type", "text/html");
  response.end(`<a href="${kept.request}">Connect</a>`);
}).listen(0, "127.0.0.1");
await once(site, "listening");
const origin = `http://localhost:${site.address().port}`;

const authProvider = {
  redirectUrl: `${origin}/callback`,
  clientMetadata: {
    client_name: name,
    redirect_uris: [`${origin}/callback`],
    grant_types: ["authorization_code", "refresh_token"],
    token_endpoint_auth_method: generation === "v2" ? "none" : "client_secret_post",
  },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  redirectToAuthorization: (url) => void (kept.request = url),
  invalidateCredentials: (what) => void delete kept[what],
};

let transport;
async function connect() {
  const options = generation === "v2" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
  const client = new sdk.Client({ name, version: "1" }, options);
  transport = new sdk.StreamableHTTPClientTransport(new URL(`${gateway}/mcp`), { authProvider });
  await client.connect(transport);
  return client;
}

const { browser, page } = await openBrowser();
async function consent(...labels) {
  await page.goto(origin);
  await page.getByRole("link", { name: "Connect" }).click();
  if (!kept.tokens) {
    await signIn(page);
  }
  await page.getByRole("heading", { name }).waitFor();
  const answer = await allow(page, ...labels);
  await transport.finishAuth(generation === "v2" ? answer : answer.get("code"));
}

async function call(tool, args) {
  const result = await client.callTool({ name: tool, arguments: { device: "laptop", ...args } });
  assert.ok(!result.isError, result.content[0].text);
  return result.content[0].text;
}
const read = () => call("read_file", { path: "notes.txt" });
const write = () => call("write_file", { path: "signed-in.txt", content: "hello" });

await assert.rejects(connect(), sdk.UnauthorizedError);
await consent("laptop");
const client = await connect();
assert.match(await read(), /notes of laptop/);
assert.equal(kept.tokens.scope, "computer:read");

// An access token that has stopped working makes the client refresh.
const before = kept.tokens;
kept.tokens = { ...before, access_token: "fba_expired" };
assert.match(await read(), /notes of laptop/);
assert.notEqual(kept.tokens.refresh_token, before.refresh_token);

// The first generation answers a 403 by refreshing, which cannot widen a grant.
if (generation === "v2") {
  await assert.rejects(write(), sdk.UnauthorizedError);
  await consent("laptop", "Change and delete files");
  await write();
}

const grants = JSON.parse(fleetbridge("oauth", "grants", "--json"));
fleetbridge("oauth", "revoke", grants.find((grant) => grant.client_name === name).name);
await assert.rejects(read(), sdk.UnauthorizedError);
assert.equal(kept.tokens, undefined);

await client.close();
await browser.close();
site.close();
console.log("cut off");
