// In a browser, the tab in use carries the dictation page in a hidden frame, and relays what it and the shell say.

/** @import {Update} from "./messages.js" */
/** @import {Shell} from "./shell.js" */

const LOADS_WITHIN = 20000;
// An error page loads too, and never says that it is ready.
const READY_WITHIN = 2000;

export class DictationFrame {
  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    /** @type {HTMLIFrameElement | null} */
    this.frame = null;
    this.origin = "";
    this.timer = 0;
    /** @type {unknown[] | null} Orders that wait for the page to be ready. */
    this.held = null;
    addEventListener("message", (event) => this.hear(event));
  }

  /** @param {Update} update */
  update({ frame, orders }) {
    if (typeof frame === "string") this.load(frame);
    for (const order of orders || []) this.pass(order);
  }

  /** @param {string} url With none, the frame goes, and the microphone with it. */
  load(url) {
    clearTimeout(this.timer);
    if (this.frame) this.frame.remove();
    this.frame = this.held = null;
    if (!url) return;
    this.origin = new URL(url).origin;
    this.held = [];
    this.frame = Object.assign(document.createElement("iframe"), {
      hidden: true,
      title: "Dictation",
      allow: "microphone; autoplay",
      src: `${url}#${location.origin}`,
      onload: () => this.held && this.expect(READY_WITHIN),
    });
    document.body.append(this.frame);
    this.expect(LOADS_WITHIN);
  }

  /** @param {number} patience */
  expect(patience) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.shell.send({ type: "unreachable" }), patience);
  }

  /** @param {unknown} order */
  pass(order) {
    if (this.held) this.held.push(order);
    else if (this.frame && this.frame.contentWindow) this.frame.contentWindow.postMessage({ order }, this.origin);
  }

  /** @param {MessageEvent} event */
  hear({ origin, source, data }) {
    if (!this.frame || source !== this.frame.contentWindow || origin !== this.origin || !data) return;
    if (data.heard) this.shell.send({ type: "relayed", heard: data.heard });
    if (!data.ready) return;
    const held = this.held || [];
    this.held = null;
    clearTimeout(this.timer);
    for (const order of held) this.pass(order);
  }
}
