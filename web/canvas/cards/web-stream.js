// The socket that brings web pages' frames and takes the hand to them. It opens with the first card.

import { secret } from "../socket.js";

/** @import {Frame, FromCard, ToCard, Viewport} from "../messages.js" */
/** @import {WebCard} from "./web.js" */

const SETTLES_AFTER = 120;

export class WebStream {
  constructor() {
    /** @type {Map<string, WebCard>} */
    this.cards = new Map();
    /** @type {Record<string, Viewport>} As the shell has it. */
    this.shown = Object.create(null);
    /** @type {Frame | null} */
    this.frame = null;
    this.settling = 0;
    this.socket = new WebSocket(`ws://${location.host}/web-pages`, secret);
    this.socket.onopen = () => this.report();
    this.socket.onmessage = ({ data }) => (typeof data === "string" ? this.hear(JSON.parse(data)) : this.draw(data));
    document.addEventListener("visibilitychange", () => this.report());
  }

  /** @param {FromCard} message */
  send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  /** @param {WebCard} card It is new, or has been moved, resized or zoomed. */
  place(card) {
    const known = this.cards.has(card.shape.id);
    this.cards.set(card.shape.id, card);
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.report(), known ? SETTLES_AFTER : 0);
  }

  /** @param {WebCard} card The shell must hear that it is gone, or it would not tell its successor everything. */
  remove(card) {
    this.cards.delete(card.shape.id);
    if (delete this.shown[card.shape.id]) this.send({ type: "showing", cards: this.shown });
  }

  report() {
    this.shown = Object.create(null);
    if (!document.hidden) this.cards.forEach((card, id) => (this.shown[id] = card.viewport));
    this.send({ type: "showing", cards: this.shown });
  }

  /** @param {ToCard} message */
  hear(message) {
    const card = this.cards.get(message.id);
    if (message.type === "frame") this.frame = message;
    else if (card) card.hear(message);
  }

  /** @param {Blob} picture */
  async draw(picture) {
    const { id, scale } = /** @type {Frame} */ (this.frame);
    const bitmap = await createImageBitmap(picture).catch(() => null);
    const card = this.cards.get(id);
    if (bitmap && card) card.draw(bitmap, scale);
    if (bitmap) bitmap.close();
    requestAnimationFrame(() => this.send({ type: "shown", id }));
  }
}
