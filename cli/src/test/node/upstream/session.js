// One client's conversation with the fixture server, in one era and over any transport.
import { contentOf, prompts, resources, template, tools } from "./features.js";

const KEY = "io.modelcontextprotocol/";
const PAGE = 20;
const NEEDS = { "sampling/createMessage": "sampling", "elicitation/create": "elicitation", "roots/list": "roots" };

class Failure {
  constructor(code, message, data) {
    Object.assign(this, { code, message, data });
  }
}

class InputRequired {
  constructor(inputRequests, answered) {
    Object.assign(this, { resultType: "input_required", inputRequests, requestState: JSON.stringify(answered) });
  }
}

const listing = (features, defaults) =>
  Object.entries(features).map(([name, { run, ...fields }]) => ({ name, description: name, ...defaults, ...fields }));

export class Session {
  #capabilities = {};
  #asked = new Map();
  #running = new Map();
  #listeners = new Map();
  #watched = new Set();

  /** `unasked` takes what a legacy server says outside any request. */
  constructor(modern, unasked) {
    Object.assign(this, { modern, unasked });
  }

  /** Resolves once the message has been answered through `send`. */
  async take(message, send, transport) {
    const { id, method, params = {} } = message;
    if (!method) return this.#asked.get(id)?.(message);
    if (method === "notifications/cancelled") return this.cancel(params.requestId);
    if (id === undefined) return;
    try {
      const result = await this.#answer(id, method, params, send, transport);
      send({ id, result: this.modern ? { resultType: "complete", ...result } : result });
    } catch (thrown) {
      const error = thrown instanceof Failure ? thrown : { code: -32603, message: String(thrown) };
      send(thrown instanceof InputRequired ? { id, result: thrown } : { id, error });
    } finally {
      this.#running.delete(id);
    }
  }

  cancel(id) {
    this.#running.get(id)?.abort();
    this.#listeners.delete(id);
  }

  #answer(id, method, params, send, transport) {
    const capabilities = {
      tools: { listChanged: true },
      prompts: { listChanged: true },
      resources: { subscribe: true },
      logging: {},
      completions: {},
    };
    const run = (feature) => {
      if (!feature) throw new Failure(-32602, `Unknown: ${params.name}`);
      return (feature.run ?? feature)(params.arguments ?? {}, { ...this.#context(id, params, send), ...transport });
    };
    if (this.modern !== Boolean(params._meta?.[`${KEY}protocolVersion`])) throw new Failure(-32601, "Wrong era");
    switch (method) {
      case "server/discover":
        return { supportedVersions: ["2026-07-28"], capabilities };
      case "initialize":
        this.#capabilities = params.capabilities;
        return { protocolVersion: "2025-11-25", capabilities, serverInfo: { name: "fixture", version: "1" } };
      case "ping":
        return {};
      case "logging/setLevel":
        return {};
      case "tools/list": {
        const all = listing(tools, { inputSchema: { type: "object" } });
        const end = Number(params.cursor ?? 0) + PAGE;
        return { tools: all.slice(end - PAGE, end), ...(end < all.length && { nextCursor: String(end) }) };
      }
      case "prompts/list":
        return { prompts: listing(prompts) };
      case "resources/list":
        return { resources: Object.keys(resources).map((uri) => ({ uri, name: uri, description: uri })) };
      case "resources/templates/list":
        return { resourceTemplates: [{ uriTemplate: template, name: "template" }] };
      case "tools/call":
        return run(tools[params.name]);
      case "prompts/get":
        return run(prompts[params.name]);
      case "resources/read":
        if (!contentOf(params.uri)) throw new Failure(this.modern ? -32602 : -32002, "No such resource");
        return { contents: [{ uri: params.uri, ...contentOf(params.uri) }] };
      case "completion/complete":
        return { completion: { values: [`${params.ref.name ?? params.ref.uri}:${params.argument.value}`] } };
      case "resources/subscribe":
        this.#watched.add(params.uri);
        return {};
      case "subscriptions/listen":
        this.#listeners.set(id, { wanted: params.notifications, send });
        send({ method: "notifications/subscriptions/acknowledged", params: { notifications: params.notifications } });
        return new Promise(() => {});
      default:
        throw new Failure(-32601, `Unknown method ${method}`);
    }
  }

  #context(id, params, send) {
    const meta = params._meta ?? {};
    const capabilities = this.modern ? meta[`${KEY}clientCapabilities`] : this.#capabilities;
    const answered = { ...JSON.parse(params.requestState ?? "{}"), ...params.inputResponses };
    const cancellation = new AbortController();
    this.#running.set(id, cancellation);
    return {
      capabilities,
      signal: cancellation.signal,
      progress: (progress, total) =>
        meta.progressToken !== undefined &&
        send({ method: "notifications/progress", params: { progressToken: meta.progressToken, progress, total } }),
      log: (level, data) =>
        (!this.modern || meta[`${KEY}logLevel`]) && send({ method: "notifications/message", params: { level, data } }),
      changed: (kind) => this.#announce(`${kind}/list_changed`, {}, true, (wanted) => wanted[`${kind}ListChanged`]),
      updated: (uri) =>
        this.#announce("resources/updated", { uri }, this.#watched.has(uri), (wanted) =>
          wanted.resourceSubscriptions?.includes(uri),
        ),
      ask: async (questions) => {
        const keys = Object.keys(questions);
        const lacking = keys.map((key) => NEEDS[questions[key].method]).find((need) => !capabilities[need]);
        if (lacking) throw new Failure(-32021, `No ${lacking}`, { requiredCapabilities: { [lacking]: {} } });
        if (!this.modern) return Promise.all(keys.map((key) => this.#request(questions[key], send)));
        if (keys.some((key) => typeof answered[key] !== "object")) throw new InputRequired(questions, answered);
        return keys.map((key) => answered[key]);
      },
    };
  }

  #request(question, send) {
    const id = crypto.randomUUID();
    send({ id, ...question });
    return new Promise((resolve, reject) =>
      this.#asked.set(id, ({ result, error }) => (result ? resolve(result) : reject(error.message))),
    );
  }

  #announce(what, params, toLegacy, isWanted) {
    const notice = { method: `notifications/${what}`, params };
    if (!this.modern && toLegacy) this.unasked(notice);
    for (const { wanted, send } of this.#listeners.values()) if (isWanted(wanted)) send(notice);
  }
}
