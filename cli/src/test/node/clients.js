// The two generations of the official TypeScript client, behind one shape.
const identity = { name: "fleetbridge-test", version: "1" };

const capabilitiesOf = (model) => (model ? { sampling: {} } : {});

function transportOf(kind, target, { StreamableHTTPClientTransport, StdioClientTransport }) {
  const headers = { Authorization: `Bearer ${process.env.FLEETBRIDGE_TOKEN}` };
  return kind === "http"
    ? new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers } })
    : new StdioClientTransport({ command: target, args: ["stdio"], env: process.env });
}

export async function v1(kind, target, model) {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const transport = transportOf(kind, target, {
    ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
    ...(await import("@modelcontextprotocol/sdk/client/stdio.js")),
  });
  // This client tells only its transport which revision was agreed.
  let revision;
  const tellTransport = transport.setProtocolVersion?.bind(transport);
  transport.setProtocolVersion = (agreed) => {
    revision = agreed;
    tellTransport?.(agreed);
  };
  const client = new Client(identity, { capabilities: capabilitiesOf(model) });
  const { CreateMessageRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
  if (model) client.setRequestHandler(CreateMessageRequestSchema, model);
  await client.connect(transport);
  await client.ping();
  return { client, revision, callTool: (call, options) => client.callTool(call, undefined, options) };
}

export async function v2(kind, target, model) {
  const sdk = await import("@modelcontextprotocol/client");
  const stdio = await import("@modelcontextprotocol/client/stdio");
  const client = new sdk.Client(identity, {
    versionNegotiation: { mode: { pin: "2026-07-28" } },
    capabilities: capabilitiesOf(model),
  });
  if (model) client.setRequestHandler("sampling/createMessage", model);
  await client.connect(transportOf(kind, target, { ...sdk, ...stdio }));
  return {
    client,
    revision: client.getNegotiatedProtocolVersion(),
    callTool: (call, options) => client.callTool(call, options),
  };
}
