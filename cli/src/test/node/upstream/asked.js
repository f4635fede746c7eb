// An official client reads the lists, and answers a server's question: asked.js CLIENT TRANSPORT TARGET
import * as clients from "../clients.js";

const [name, kind, target] = process.argv.slice(2);
const model = () => ({ role: "assistant", model: "m", content: { type: "text", text: `says ${name}` } });
const { client, callTool } = await clients[name](kind, target, model);

await Promise.all([client.listTools(), client.listPrompts(), client.listResources(), client.listResourceTemplates()]);
const result = await callTool({ name: "everything-old__trigger-sampling-request", arguments: { prompt: "hello" } });
console.log(result.content[0].text);
await client.close();
