import { settings } from "../settings.js";
import { Fault, fault } from "./faults.js";

/** One request of the device. The device answers its questions about what is allowed. */
export class Call {
  cancelled = false;
  /**
   * Questions that travel with the result, which the device drops if it refuses one of them.
   * @type {Question[]}
   */
  provided = [];
  /** @type {((refusal?: Problem) => void)[]} */
  #unanswered = [];
  /** @type {Map<string, Promise<void>>} */
  #verdicts = new Map();
  #send;

  /** @param {(question: Question) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * Rejects with the device's refusal. The device answers in the order of asking.
   * @param {Question} question
   * @returns {Promise<void>}
   */
  ask(question) {
    this.check();
    this.#send(question);
    return new Promise((allow, refuse) => {
      this.#unanswered.push((refusal) => (refusal ? refuse(new Fault(refusal)) : allow()));
    });
  }

  /** @param {string} url */
  mayRead(url) {
    const site = /^https?:/.test(url) ? `${new URL(url).origin}/` : url;
    const verdict = this.#verdicts.get(site) ?? this.ask({ read: site });
    this.#verdicts.set(site, verdict);
    return verdict;
  }

  /** @param {Problem} [refusal] */
  answer(refusal) {
    this.#unanswered.shift()?.(refusal);
  }

  cancel() {
    this.cancelled = true;
    for (const settle of this.#unanswered.splice(0)) settle(fault("cancelled").problem);
  }

  check() {
    if (settings.paused) throw fault("paused");
    if (this.cancelled) throw fault("cancelled");
  }

  /**
   * Tells whether the condition came true in time.
   * @param {() => unknown} condition
   * @param {number} limitMs
   */
  async until(condition, limitMs, everyMs = 4) {
    const end = performance.now() + limitMs;
    while (!(await condition())) {
      if (performance.now() >= end) return false;
      await new Promise((resume) => setTimeout(resume, everyMs));
      this.check();
    }
    return true;
  }
}

/**
 * @template T
 * @param {Promise<T>} work
 * @param {number} limitMs
 * @returns {Promise<T>}
 */
export function inTime(work, limitMs) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(fault("silent")), limitMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
