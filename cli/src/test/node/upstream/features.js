// What the fixture server offers: the names that the conformance suite asks for, then our own.
// A handler gets its arguments and a context, and asks the client through `context.ask`.
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
const WAV = "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=";

const text = (words) => ({ type: "text", text: words });
const image = { type: "image", mimeType: "image/png", data: PNG };
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "inside" } });
const say = (words) => ({ content: [typeof words === "string" ? text(words) : text(JSON.stringify(words))] });
const strings = (...names) => ({
  type: "object",
  properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
});

const form = (message, requestedSchema) => ({ method: "elicitation/create", params: { message, requestedSchema } });
const field = (name) => form(`What is your ${name}?`, { ...strings(name), required: [name] });
const sample = (prompt) => ({
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: text(prompt) }], maxTokens: 100 },
});
const roots = { method: "roots/list", params: {} };
const asking = (questions, lead = "") => async (_, { ask }) => say(lead + JSON.stringify(await ask(questions)));
const titled = (...values) => values.map((value) => ({ const: value, title: value.toUpperCase() }));

async function threeSteps(step) {
  for (const done of [0, 50, 100]) {
    step(done);
    await pause(50);
  }
  return say("done");
}
const logging = (_, { log }) => threeSteps((done) => log("info", `${done} done`));

let cancellations = 0;

/** Each is a handler, or an object with `run` and the fields of its listing. */
export const tools = {
  test_simple_text: () => say("This is a simple text response for testing."),
  test_image_content: () => ({ content: [image] }),
  test_audio_content: () => ({ content: [{ type: "audio", mimeType: "audio/wav", data: WAV }] }),
  test_embedded_resource: () => ({ content: [embedded("test://embedded-resource")] }),
  test_multiple_content_types: () => ({ content: [text("three kinds"), image, embedded("test://mixed")] }),
  test_error_handling: () => ({ ...say("It went wrong on purpose."), isError: true }),
  test_tool_with_progress: (_, { progress }) => threeSteps((done) => progress(done, 100)),
  test_tool_with_logging: logging,
  test_logging_tool: logging,
  test_sampling: { inputSchema: strings("prompt"), run: ({ prompt }, c) => asking({ it: sample(prompt) })({}, c) },
  test_elicitation: {
    inputSchema: strings("message"),
    run: ({ message }, c) => asking({ it: form(message, strings("username", "email")) })({}, c),
  },
  test_elicitation_sep1034_defaults: asking({
    it: form("Defaults", {
      type: "object",
      properties: {
        name: { type: "string", default: "John Doe" },
        age: { type: "integer", default: 30 },
        score: { type: "number", default: 95.5 },
        status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
        verified: { type: "boolean", default: true },
      },
    }),
  }),
  test_elicitation_sep1330_enums: asking({
    it: form("Choices", {
      type: "object",
      properties: {
        untitledSingle: { type: "string", enum: ["option1", "option2", "option3"] },
        titledSingle: { type: "string", oneOf: titled("value1", "value2", "value3") },
        legacyEnum: { type: "string", enum: ["opt1", "opt2", "opt3"], enumNames: ["One", "Two", "Three"] },
        untitledMulti: { type: "array", items: { type: "string", enum: ["option1", "option2", "option3"] } },
        titledMulti: { type: "array", items: { anyOf: titled("value1", "value2", "value3") } },
      },
    }),
  }),
  test_missing_capability: asking({ it: sample("Anything") }),
  test_streaming_elicitation: (_, c) => (c.capabilities.elicitation ? asking({ it: field("name") })({}, c) : say("none")),
  test_trigger_tool_change: (_, { changed }) => {
    tools[`added_${Object.keys(tools).length}`] = () => say("new");
    changed("tools");
    return say("changed");
  },
  test_trigger_prompt_change: (_, { changed }) => {
    prompts[`added_${Object.keys(prompts).length}`] = () => messages(text("new"));
    changed("prompts");
    return say("changed");
  },
  test_input_required_result_elicitation: asking({ user_name: field("name") }, "Hello, "),
  test_input_required_result_sampling: asking({ capital_question: sample("What is the capital of France?") }),
  test_input_required_result_list_roots: asking({ client_roots: roots }),
  test_input_required_result_request_state: asking({ confirm: field("ok") }, "state-ok "),
  test_input_required_result_tampered_state: asking({ confirm: field("ok") }),
  test_input_required_result_multiple_inputs: asking({
    user_name: field("name"),
    greeting: sample("Greet me"),
    client_roots: roots,
  }),
  test_input_required_result_multi_round: async (_, { ask }) =>
    say([await ask({ step1: field("name") }), await ask({ step2: field("color") })]),
  test_input_required_result_capabilities: (_, c) =>
    asking({
      ...(c.capabilities.sampling && { model: sample("Anything") }),
      ...(c.capabilities.elicitation && { user: field("name") }),
    })({}, c),

  by_region: {
    inputSchema: { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } },
    run: (_, { headers }) => say(headers),
  },
  echo: { inputSchema: strings("message"), annotations: { readOnlyHint: true }, run: ({ message }) => say(message ?? "") },
  raw: (_, { source }) => say(source),
  own_device: { inputSchema: { ...strings("device"), required: ["device"] }, run: (given) => say(given) },
  "dotted.name": () => say("dotted"),
  read_file: () => say("not the built-in one"),
  broken: { inputSchema: { type: "object", properties: { anything: true } }, run: () => say("") },
  novel: {
    title: null,
    futureField: 1,
    outputSchema: { type: "array" },
    run: () => ({ content: [{ type: "hologram", depth: 3 }], structuredContent: [1], futureField: 2 }),
  },
  instance: () => say(instance),
  environment: () => say(process.env),
  peek: ({ path }) => {
    try {
      return say(readFileSync(path, "utf8"));
    } catch (failure) {
      return say(failure.code);
    }
  },
  touch: ({ uri }, { updated }) => (updated(uri), say("touched")),
  hang: (_, { progress, signal }) => {
    progress(1, 2);
    return new Promise(() => signal.addEventListener("abort", () => cancellations++));
  },
  cancellations: () => say(String(cancellations)),
  die: () => process.kill(process.pid, "SIGKILL"),
};

const instance = crypto.randomUUID();
const messages = (...contents) => ({ messages: contents.map((content) => ({ role: "user", content })) });
const required = (...names) => names.map((name) => ({ name, required: true }));

export const prompts = {
  test_simple_prompt: () => messages(text("This is a simple prompt for testing.")),
  test_prompt_with_arguments: {
    arguments: required("arg1", "arg2"),
    run: ({ arg1, arg2 }) => messages(text(`Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`)),
  },
  test_prompt_with_embedded_resource: {
    arguments: required("resourceUri"),
    run: ({ resourceUri }) => messages(embedded(resourceUri), text("Look at that.")),
  },
  test_prompt_with_image: () => messages(image, text("Look at that.")),
  test_input_required_result_prompt: async (_, { ask }) =>
    messages(text(JSON.stringify(await ask({ user_context: field("context") })))),
};

export const resources = {
  "test://static-text": { mimeType: "text/plain", text: "This is the content of the static text resource." },
  "test://static-binary": { mimeType: "image/png", blob: PNG },
  "test://watched-resource": { mimeType: "text/plain", text: "watched" },
};

export const template = "test://template/{id}/data";

export function contentOf(uri) {
  const id = /^test:\/\/template\/(\w+)\/data$/.exec(uri)?.[1];
  return id ? { mimeType: "application/json", text: JSON.stringify({ id, data: `Data for ID: ${id}` }) } : resources[uri];
}
