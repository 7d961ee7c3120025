// Gives elements to the cards that are close enough to read, and to no others.

import { ConversationCard } from "./cards/conversation.js";
import { Scratchpad } from "./cards/scratchpad.js";
import { TextCard } from "./cards/text.js";
import { byId } from "./dom.js";

/** @import {Board, Shape} from "./board.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Card} from "./cards/card.js" */
/** @import {Keys} from "./hands/keys.js" */
/** @import {Link} from "./link.js" */
/** @import {Live, Update} from "./messages.js" */

export const CLOSE_UP = 0.4;
const KINDS = { scratchpad: Scratchpad, text: TextCard, conversation: ConversationCard };
const MOST = 400;
const NEW_EACH_FRAME = 12;
const SETTLES_AFTER = 150;

export class Layer {
  /**
   * @param {Board} board
   * @param {Link} link
   * @param {Keys} keys
   * @param {() => void} redraw
   */
  constructor(board, link, keys, redraw) {
    this.board = board;
    this.link = link;
    this.keys = keys;
    this.redraw = redraw;
    /** @type {Map<string, Card>} */
    this.cards = new Map();
    /** @type {Live | null} */
    this.live = null;
    this.world = byId("world");
    this.transform = "";
    this.settling = 0;
  }

  /**
   * @param {Camera} camera
   * @param {Shape[]} visible
   * @param {Set<string>} selected
   * @returns {Shape[]} The visible shapes that are left to the painter.
   */
  show(camera, visible, selected) {
    const close = camera.zoom >= CLOSE_UP && visible.length <= MOST;
    const wanted = new Set([...this.board.pinned, ...(close ? visible : [])]);
    let changes = 0;
    for (const [id, card] of this.cards) {
      const kept = wanted.has(card.shape) || (this.board.shapes.get(id) === card.shape && card.busy);
      if (kept) continue;
      card.element.remove();
      this.cards.delete(id);
      changes++;
    }
    const missing = [...wanted].filter((shape) => !this.cards.has(shape.id));
    missing.slice(0, NEW_EACH_FRAME).forEach((shape) => this.add(shape));
    if (missing.length > NEW_EACH_FRAME) this.redraw();
    if (changes || missing.length) this.watch();
    for (const card of this.cards.values()) card.place(camera, selected.has(card.shape.id));
    this.move(camera);
    return close ? visible.filter((shape) => !(this.cards.get(shape.id) || { filled: false }).filled) : visible;
  }

  /** @param {Update} update */
  update(update) {
    for (const body of update.bodies || []) {
      const card = this.cards.get(body.id);
      if (card && !card.filled) this.redraw();
      if (card) card.fill(body);
    }
    for (const turn of update.turns || []) {
      const card = this.cards.get(turn.conversation);
      if (card instanceof ConversationCard) card.showTurn(turn);
    }
    this.live = update.live || this.live;
    for (const card of this.cards.values()) {
      card.editor.catchUp();
      if (update.live) card.showLive(update.live, this.board);
    }
  }

  /** @param {string} id Puts the caret in that entity. */
  edit(id) {
    const shape = this.board.shapes.get(id);
    if (!shape) return;
    const card = this.cards.get(id) || this.add(shape);
    this.watch();
    card.edit();
    this.redraw();
  }

  /** @param {Shape} shape */
  add(shape) {
    const card = new KINDS[shape.kind](shape, this.link, this.keys);
    if (this.live) card.showLive(this.live, this.board);
    (shape.pinned ? byId("pinned") : this.world).append(card.element);
    this.cards.set(shape.id, card);
    return card;
  }

  watch() {
    this.link.send({ type: "watch", ids: [...this.cards.keys()] });
  }

  /**
   * While it moves, the world is one picture that is only shifted. At rest it is drawn again, sharp.
   * @param {Camera} camera
   */
  move({ origin, zoom }) {
    const transform = `translate(${origin.x}px, ${origin.y}px) scale(${zoom})`;
    if (transform === this.transform) return;
    this.world.style.transform = this.transform = transform;
    this.world.classList.add("moving");
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.world.classList.remove("moving"), SETTLES_AFTER);
  }
}
