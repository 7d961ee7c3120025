// The page's connection to the shell.

import { early, secret, socket } from "./socket.js";

/** @import {FromPage, Result, Update} from "./messages.js" */

/** The page is in Yuu's own window, and not in a browser. */
export const IN_HOST = /Chrome\/66\./.test(navigator.userAgent);

export class Shell {
  /**
   * @param {(update: Update) => void} onUpdate
   * @param {(error: string) => void} onError
   * @param {() => void} onClose
   */
  constructor(onUpdate, onError, onClose) {
    this.sent = 0;
    this.seen = 0;
    /** Runs before each command, so that the command acts on what the user sees. */
    this.beforeRun = () => {};
    /** @type {Map<number, (result: Result) => void>} */
    this.waiting = new Map();
    /** @type {Set<number>} */
    this.attempts = new Set();
    this.listeners = [onUpdate];
    this.onGone = [onClose];
    const gone = () => this.onGone.forEach((listener) => listener());
    socket.onclose = gone;
    const hear = (/** @type {MessageEvent} */ event) => {
      const update = /** @type {Update} */ (JSON.parse(event.data));
      this.seen = update.seen;
      for (const listener of this.listeners) listener(update);
      for (const result of update.results || []) {
        const resolve = this.waiting.get(result.number);
        this.waiting.delete(result.number);
        if (!this.attempts.delete(result.number) && result.error) onError(result.error);
        if (resolve) resolve(result);
      }
    };
    socket.onmessage = hear;
    // Not until the rest of the page has been put together.
    Promise.resolve().then(() => {
      early.splice(0).forEach(hear);
      if (socket.readyState === WebSocket.CLOSED) gone();
    });
  }

  /** @param {string} path */
  fetch(path) {
    return fetch(path, { headers: { Authorization: `Bearer ${secret}` } });
  }

  /**
   * @param {FromPage} message
   * @returns {number} Once `seen` reaches this, the shell has taken the message into account.
   */
  send(message) {
    if (socket.readyState !== WebSocket.OPEN) return this.sent;
    // Half a surrogate pair is written as an escape, which the shell would refuse with all the text around it.
    socket.send(
      JSON.stringify(message).replace(/\\\\|\\ud[89a-f]../g, (found) => (found[1] === "u" ? "\ufffd" : found)),
    );
    return ++this.sent;
  }

  /**
   * @param {string} command
   * @param {Record<string, unknown>} given
   * @returns {Promise<Result>}
   */
  run(command, given = {}) {
    this.beforeRun();
    return this.ask({ type: "run", command, arguments: given });
  }

  /**
   * Like `run`, for a caller that shows the error itself.
   * @param {string} command
   * @param {Record<string, unknown>} given
   */
  attempt(command, given) {
    const result = this.run(command, given);
    this.attempts.add(this.sent);
    return result;
  }

  /**
   * @param {FromPage} message One that the shell answers.
   * @returns {Promise<Result>}
   */
  ask(message) {
    const number = this.send(message);
    return new Promise((resolve) => this.waiting.set(number, resolve));
  }
}
