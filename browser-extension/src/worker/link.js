// The WebSocket to the device. Each side proves that it knows the pairing token without sending it,
// so a program that takes the device's port learns nothing and is obeyed in nothing.

import { settings, settingsLoaded } from "../settings.js";
import { Call } from "./call.js";
import { asFault } from "./faults.js";

const PROTOCOL = 3;
const RETRY_MS = 1000;
/** Chrome stops a worker whose socket has been silent for 30 s. */
const HEARTBEAT_MS = 20_000;

/** @typedef {(call: Call, op: string, params: object) => Promise<unknown>} Perform */

export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  #connecting = false;
  /** @type {Map<number, Call>} */
  #calls = new Map();
  #perform;
  #onLost;

  /**
   * @param {Perform} perform
   * @param {() => void} onLost
   */
  constructor(perform, onLost) {
    this.#perform = perform;
    this.#onLost = onLost;
  }

  /** Connects, and again whenever the socket closes. */
  async keepUp() {
    if (this.#connecting) return;
    this.#connecting = true;
    await settingsLoaded;
    for (;;) {
      const [, port, token] = /^(\d{1,5})-(\w+)$/.exec(await pairingCode()) ?? [];
      if (!port || !token || Number(port) > 65_535) break;
      await report(await this.#session(port, token));
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.#connecting = false;
    await report("Not paired. Run `fleetbridge browser setup`.");
  }

  reconnect() {
    this.#socket?.close();
    return this.keepUp();
  }

  /**
   * Serves one connection, and tells why it ended.
   * @param {string} port
   * @param {string} token
   * @returns {Promise<string>}
   */
  #session(port, token) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/extension`);
    this.#socket = socket;
    const nonce = crypto.randomUUID();
    let reason = "Not connected. Is Fleetbridge running on this computer?";
    let trusted = false;
    /** @param {object} message */
    const send = (message) =>
      socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
    const heartbeat = setInterval(() => trusted && send({}), HEARTBEAT_MS);
    socket.onopen = () => send({ nonce });
    socket.onmessage = async ({ data }) => {
      const message = JSON.parse(data);
      if (trusted) return this.#receive(message, send);
      const challenge = `${port} ${nonce} ${message.nonce}`;
      if (message.proof === (await proof(token, `device ${challenge}`))) {
        trusted = true;
        send({ protocol: PROTOCOL, proof: await proof(token, `extension ${challenge}`) });
      } else {
        reason =
          "The program on that port has another pairing code. Run `fleetbridge browser setup`.";
        socket.close();
      }
    };
    return new Promise((ended) => {
      socket.onclose = (event) => {
        clearInterval(heartbeat);
        for (const call of this.#calls.values()) call.cancel();
        this.#calls = new Map();
        if (trusted) this.#onLost();
        ended((trusted && event.reason) || reason);
      };
    });
  }

  /**
   * @param {{id: number, paired?: true, op?: string, params: object, cancel?: true, refusal?: Problem}} message
   * @param {(message: object) => void} send
   */
  async #receive({ id, paired, op, params, cancel, refusal }, send) {
    const calls = this.#calls;
    if (paired) return report("Connected.");
    if (cancel) return calls.get(id)?.cancel();
    if (!op) return calls.get(id)?.answer(refusal);
    const call = new Call((question) => send({ id, question }));
    calls.set(id, call);
    try {
      call.check();
      send({ id, result: await this.#perform(call, op, params), provided: call.provided });
    } catch (error) {
      send({ id, problem: asFault(error).problem });
    } finally {
      call.cancel();
      calls.delete(id);
    }
  }
}

/** The code that the person pasted, or else the one that setup left beside the manifest. */
async function pairingCode() {
  const saved = () =>
    fetch("/pairing.txt").then(
      (file) => file.text(),
      () => "",
    );
  return (settings.pairingCode || (await saved())).trim();
}

/** @param {string} status is shown in the side panel */
function report(status) {
  return chrome.storage.session.set({ status });
}

/**
 * @param {string} token
 * @param {string} text
 */
async function proof(token, text) {
  const utf8 = new TextEncoder();
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", utf8.encode(token), hmac, false, ["sign"]);
  const bytes = new Uint8Array(await crypto.subtle.sign(hmac, key, utf8.encode(text)));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
